"""Each run's one snapshot of the data, which its nodes and its child frames share."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from ttgraph.nodes.services import Services
from ttgraph.sources import Snapshot

MOST_OPEN = 256
"""A host may abandon a run half way. Its transaction then ends by itself, and the rest here."""


@contextmanager
def in_snapshot(
    run: Mapping[str, Any], services: Services, *, last: bool = False
) -> Iterator[None]:
    """Have each query inside see the run's snapshot. With `last`, the run ends here."""
    snapshots = services.part("snapshots", dict[str, Snapshot])
    snapshot = snapshots.setdefault(run["trace_id"], Snapshot())
    for abandoned in list(snapshots)[:-MOST_OPEN]:
        snapshots.pop(abandoned, None)
    try:
        with snapshot.entered():
            yield
    except BaseException:
        # Also an interrupt, after which a person may take days.
        last = True
        raise
    finally:
        if last and not run.get("above"):
            snapshots.pop(run["trace_id"], None)
            snapshot.release()
