from pathlib import Path

import pytest
import yaml

from ttgraph.errors import InputError
from ttgraph.semantics import Meaning, keep_meaning, load_definitions
from ttgraph.semantics.editing import with_item
from ttgraph.sources import Catalog, Column, Table

CATALOG = Catalog(
    (
        Table(
            "Sales", (Column("amount", "number"), Column("land", "text"), Column("shop", "text"))
        ),
        Table("shops", (Column("code", "text"),)),
    )
)
FILE = """\
# Ours.
metrics:
  revenue: {sql: SUM(Sales.amount), aliases: [turnover]}  # net of tax
  deals:
    sql: COUNT(Sales.amount)   # each line

# More to come.
dimensions:
  country: Sales.land
"""


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# nothing yet",
        "m:",
        "m: {}\n",
        "m: ~ # none\nz: 1\n",
        "m:\n    other: x # why\n\n# next\nz: 1",
        "m:\n  r:\n  z: 1\n",
        "m:\n  r: SUM(a, '[b]') # why\n",
        "m:\n  r: >\n    SUM(a)\nz: 1\n",
        "m:\n  r:\n    sql: |\n      SUM(a)\n\n  z: 1\n",
        "m:\n  r:\n    sql:\n      - a\n      - [b,\n        c] # why\n",
        "m:\n  r: {sql: a,}\n",
        "m:\n  r: {sql: '销售', aliases: one}\n",
        "m:\n  r: {aliases: []}\n",
        "m:\n  r:\n    aliases:\n    - one # why\n    z: 1\n",
        "{m: {r: {aliases: [one,\n  two]}}}",
    ],
)
@pytest.mark.parametrize("word", ["takings", "no", "a: [b], #c", "流水"])
def test_an_item_is_added_to_any_layout_and_nothing_is_lost(text, word):
    changed = with_item(text, ["m", "r", "aliases"], word)
    before, after = yaml.safe_load(text) or {}, yaml.safe_load(changed)
    assert after["m"]["r"]["aliases"].pop() == word
    old = (before.get("m") or {}).get("r") or {}
    old = {"sql": old.strip()} if isinstance(old, str) else old
    aliases = old.get("aliases", [])
    entry = old | {"aliases": [aliases] if isinstance(aliases, str) else aliases}
    assert after == before | {"m": (before.get("m") or {}) | {"r": entry}}
    assert all(f"# {line.split('# ')[1]}" in changed for line in text.split("\n") if "# " in line)
    assert with_item(changed, ["m", "r", "aliases"], word) == changed


def test_each_kind_of_meaning_is_kept_with_the_comments_and_line_ends():
    path = Path("semantics.yaml")
    path.write_bytes(FILE.replace("\n", "\r\n").encode())
    for meaning in (
        Meaning("takings", "metric", "revenue"),
        Meaning("wins", "metric", "deals"),
        Meaning("home", "value", "country", "NO"),
        Meaning("flagship", "value", "Sales.shop", "007"),
        Meaning("outlet", "column", "Sales.shop"),
        Meaning("stores", "table", "shops"),
        Meaning("", "relationship", "Sales.shop = shops.code"),
    ):
        keep_meaning(path, meaning, CATALOG, "sqlite")
    kept = load_definitions(path, CATALOG, "sqlite")
    assert [m.aliases for m in kept.metrics.values()] == [("turnover", "takings"), ("wins",)]
    assert kept.dimensions["country"].values == {"NO": ("home",)}
    shop = kept.columns["Sales.shop"]
    assert (shop.aliases, shop.values) == (("outlet",), {"007": ("flagship",)})
    assert (kept.tables["shops"].aliases, len(kept.relationships)) == (("stores",), 1)
    text = path.read_bytes().decode()
    assert "[turnover, takings]}  # net of tax\r\n" in text
    assert (text.count("#"), text.count("\n")) == (4, text.count("\r\n"))


def test_a_meaning_that_would_spoil_the_file_is_refused():
    path = Path("semantics.yaml")
    path.write_text(FILE)
    with pytest.raises(InputError, match="turnover already names revenue"):
        keep_meaning(path, Meaning("turnover", "metric", "deals"), CATALOG, "sqlite")
    assert path.read_text() == FILE
