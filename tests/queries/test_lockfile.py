import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.queries.bookshop import occasion, placeholders
from ttgraph.errors import InputError, StoreError
from ttgraph.queries.approved import ApprovedQueries
from ttgraph.queries.lock_entry import Entry
from ttgraph.queries.lockfile import Contents, LockFile
from ttgraph.reading.request import Request

SAMPLES = Path(__file__).parent / "samples"
SAMPLED = ("top country by revenue", "that country's revenue", "the spread of order totals")


@given(st.text(st.characters(codec="utf-8") | st.sampled_from("\n\t \u00a0'\"#:<"), min_size=1))
def test_any_text_comes_back_exactly(text):
    lock = LockFile(Path("any.lock"))
    sql = f"SELECT 1\n<<<<<<< {text}\n"
    contents = Contents(
        {"1e5": Entry(placeholder=text, context=(text,), sql=sql, plan={"a": text})}
    )
    lock.update(lambda _: contents)
    assert lock.read() == contents


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("entries:\n", "entries:\n<<<<<<< HEAD\n", "merge conflict at line 5"),
        ("entries:\n", "entries: [\n", "not valid YAML"),
        ("version: 2", "version: 3", "Upgrade ttgraph"),
        ("version: 2", "name: other", "not laid out as"),
        ("    sql:", "    query:", "damaged"),
    ],
)
def test_a_damaged_file_is_named_and_never_overwritten(shop, old, new, message):
    requests, ladder = placeholders("revenue"), shop.ladder()
    outcomes, _ = shop.run(requests)
    shop.edit_lock(old, new)
    damaged = shop.lock.path.read_bytes()
    with pytest.raises(InputError, match=message):
        ladder.resolve(requests, occasion(), shop.lock)
    with pytest.raises(InputError, match="monthly"):
        ladder.keep(shop.lock, requests, {"p1": outcomes[0]}, occasion())
    assert shop.lock.path.read_bytes() == damaged


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_by_another_editor_keeps_its_approval(shop, encoding):
    requests = placeholders("销售额")
    shop.approve(requests)
    text = shop.lock.path.read_text("utf-8")
    shop.lock.path.write_bytes(text.replace("\n", " \r\n").encode(encoding))
    assert shop.run(requests, locked_only=True)[0][0].approved_by == "Ann"


def test_the_shortcuts_are_safe_to_delete(shop):
    requests = placeholders(*SAMPLED[:2])
    shop.run(requests)
    shop.lock.path.write_text(shop.lock.path.read_text().split("shortcuts:")[0])
    assert [outcome.source for outcome in shop.run(requests)[0]] == ["locked", "locked"]


def test_writers_at_the_same_time_lose_nothing(tmp_path):
    lock = LockFile(tmp_path / "shared.lock")

    def add(name):
        entry = Entry(placeholder=name, sql="SELECT 1")
        lock.update(lambda now: Contents({**now.entries, name: entry}))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, "abcdefgh"))
    assert sorted(lock.read().entries) == list("abcdefgh")
    assert [path.name for path in tmp_path.iterdir()] == ["shared.lock"]


def test_a_lock_file_of_version_1_still_fills_its_template(shop):
    shutil.copy(SAMPLES / "v1.lock", shop.lock.path)
    outcomes, rows = shop.run(placeholders(*SAMPLED), "2024-06", locked_only=True)
    assert rows[1:] == [[[80]], [[55]]]
    assert outcomes[2].approved_by == "Ann"


def test_approved_queries_of_version_1_still_answer(shop):
    (shop.folder / "home").mkdir()
    shutil.copy(SAMPLES / "queries-v1.sqlite", shop.folder / "home" / "queries.sqlite")
    outcomes = shop.ladder().resolve([Request("q", SAMPLED[2])], occasion("2024"))
    assert outcomes["q"].source == "verified"


def test_a_damaged_store_of_approved_queries_is_named(tmp_path):
    (tmp_path / "queries.sqlite").write_text("not a database" * 100)
    with pytest.raises(StoreError, match=r"queries\.sqlite is damaged"):
        ApprovedQueries(tmp_path).is_empty()
