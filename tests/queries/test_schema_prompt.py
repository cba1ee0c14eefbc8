import pytest

from ttgraph.context import Place, Scope
from ttgraph.models.tokens import estimate
from ttgraph.queries.model.schema_prompt import schema_component
from ttgraph.semantics.definitions import ColumnEntry, Definitions, Relationship, TableEntry
from ttgraph.sources.catalog import Catalog, Column, ForeignKey, Table


def table(name, *columns, **parents):
    names = ("id", *columns, *parents)
    keys = tuple(ForeignKey((column,), parent, ("id",)) for column, parent in parents.items())
    return Table(name, tuple(Column(column, "text") for column in names), ("id",), keys)


PORT = (
    table("Vessel", "flagState"),
    table("Pilot", "surname"),
    table("x_link", v="Vessel", p="Pilot"),
    table("dept_budget", "amount"),
)
LARGE = Catalog((*(table(f"misc{i}", "label", "size") for i in range(496)), *PORT))


def tables_in(text):
    return [
        line.removeprefix("CREATE TABLE ").partition("(")[0].strip() for line in text.splitlines()
    ]


def test_a_small_schema_is_whole_described_and_the_same_for_every_question():
    note = ColumnEntry(name="n", table="Pilot", column="surname", description="Family\nname.")
    key = Relationship(("dept_budget", "id"), ("Pilot", "id"))
    definitions = Definitions(columns={"Pilot.surname": note}, relationships=(key,))
    first, second = (schema_component(Catalog(PORT), definitions, q) for q in ("pilots", "flags"))
    assert (first.text, first.place) == (second.text, Place.PREFIX)
    assert "x_link (id text PRIMARY KEY, v text REFERENCES Vessel(id)," in first.text
    assert "dept_budget (id text PRIMARY KEY REFERENCES Pilot(id)," in first.text
    assert "-- Pilot.surname: Family name." in first.text


@pytest.mark.parametrize(
    ("question", "needed"),
    [
        ("Surnames of the pilots of each vessel", {"Vessel", "Pilot", "x_link"}),
        ("Ships by flag", {"Vessel"}),
        ("What are the budgets?", {"dept_budget"}),
        ("每艘船舶", {"Vessel"}),
    ],
)
def test_a_large_schema_gives_the_tables_that_are_named_and_those_between_them(question, needed):
    definitions = Definitions(tables={"Vessel": TableEntry(name="Vessel", aliases=("船舶",))})
    schema = schema_component(LARGE, definitions, question, max_tokens=120)
    assert set(tables_in(schema.text)) >= needed
    assert estimate(schema.text) <= 120
    assert schema.place is Place.CALL


def test_short_of_room_it_shrinks_to_the_linked_tables_and_their_join():
    schema = schema_component(LARGE, None, "label and size", ["vessel.flagState", "Pilot", "gone"])
    prompt = Scope.root(budget=65).assemble([schema])
    assert tables_in(prompt.messages[0].text)[:3] == ["Vessel", "Pilot", "x_link"]
    assert prompt.components[0].fate == "shrunk"


def test_a_very_wide_table_keeps_its_key_and_the_columns_that_are_asked_for():
    wide = Catalog((table("survey", *(f"q{i}" for i in range(900)), "net_income", "zone"),))
    text = schema_component(wide, None, "income", ["survey.zone"], max_tokens=60).text
    assert text.startswith("survey(id, ")
    assert text.endswith("net_income, zone, …)")


def test_names_are_quoted_as_the_dialect_needs():
    catalog = Catalog((table("Order Line", "Qty"),))
    texts = [schema_component(catalog, None, "", dialect=d).text for d in ("mysql", "postgres")]
    assert "`Order Line` (id text PRIMARY KEY, Qty text)" in texts[0]
    assert '"Order Line" (id text PRIMARY KEY, "Qty" text)' in texts[1]
