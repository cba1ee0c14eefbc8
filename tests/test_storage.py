import os
from contextlib import closing
from pathlib import Path

import pytest

from ttgraph.errors import InputError, StoreError
from ttgraph.storage import check_version, open_store, read_text, read_yaml, write_atomically


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *(("销售额：华东\n", e) for e in ("utf-8", "utf-8-sig", "utf-16", "gb18030")),
        *(("Umsätze für São Paulo\n", e) for e in ("utf-8", "utf-16-le", "utf-16-be", "cp1252")),
        *(("臺灣銷售額與營業報告\n", e) for e in ("gb18030", "cp950")),
        ("café", "cp1252"),
        ("20°C in Zürich\n", "cp1252"),
    ],
)
def test_text_reads_the_same_in_each_usual_encoding(text, encoding):
    Path("a.txt").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert read_text(Path("a.txt"), "template", max_bytes=100) == text


def test_a_file_past_its_limit_is_refused():
    Path("a.txt").write_text("x" * 101)
    with pytest.raises(InputError, match="over 100 bytes"):
        read_text(Path("a.txt"), "template", max_bytes=100)


def test_yaml_may_be_indented_with_tabs():
    Path("a.yaml").write_text("llm:\n\twindow:\u00a04096\n", encoding="utf-8")
    assert read_yaml(Path("a.yaml"), "file") == {"llm": {"window": 4096}}


def test_a_blank_inside_a_yaml_value_stays_as_it_is():
    Path("a.yaml").write_text("shop: La\u00a0Paz\u00a0\nNO: 007\nb: ~\n", encoding="utf-8")
    values = read_yaml(Path("a.yaml"), "file", as_text=True)
    assert values == {"shop": "La\u00a0Paz", "NO": "007", "b": ""}


def test_a_version_may_be_quoted_and_only_a_later_one_asks_for_an_upgrade():
    for version in (1, "1", 1.0):
        check_version(Path("a"), version, 1)
    for version, message in (("2", "Upgrade"), ("one", "not a whole number")):
        with pytest.raises(InputError, match=message):
            check_version(Path("a"), version, 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [("a: 1\nb: 2\na: 3\n", "line 3.*twice"), ("a: b: c\n", "line 1"), ("- a\n", "not a mapping")],
)
def test_wrong_yaml_is_placed(text, message):
    Path("a.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        read_yaml(Path("a.yaml"), "file")


def test_a_write_that_fails_leaves_the_good_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    write_atomically(tmp_path / "a.txt", "good")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(StoreError, match="No space left"):
        write_atomically(tmp_path / "a.txt", "half")
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("a.txt", "good")]


def test_a_store_is_migrated_forwards_and_never_backwards(tmp_path):
    steps = ["CREATE TABLE t (a); INSERT INTO t VALUES (1)", "ALTER TABLE t ADD b DEFAULT 2"]
    open_store(tmp_path / "s", steps[:1]).close()
    with closing(open_store(tmp_path / "s", steps)) as store:
        assert store.execute("SELECT * FROM t").fetchall() == [(1, 2)]
    with pytest.raises(InputError, match="Upgrade"):
        open_store(tmp_path / "s", steps[:1])


def test_a_damaged_store_is_named_and_left_alone(tmp_path):
    (tmp_path / "s").write_text("not a database " * 20)
    with pytest.raises(StoreError, match="damaged"):
        open_store(tmp_path / "s", ["CREATE TABLE t (a)"])
    assert (tmp_path / "s").read_text().startswith("not a database")
