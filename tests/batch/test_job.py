from pathlib import Path

from tests.helpers import write
from ttgraph.batch.job import RECEIPTS, Job, is_finished


def test_a_receipt_of_format_1_still_counts():
    Path(RECEIPTS).mkdir()
    write(f"{RECEIPTS}/43b05afcd1d824d8dc93dc0e.json", '{"version": 1, "fingerprint": "abc"}')
    job = Job("t.md", ["East.md"], "2024", {}, "2025-01-01", [], fingerprint="abc")
    assert not is_finished(job)
    write("East.md", "5")
    assert is_finished(job)
