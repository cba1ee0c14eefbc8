from pathlib import Path

import pytest

from tests.reading.businesses import answer
from ttgraph.errors import InputError
from ttgraph.reading.planner import Planner
from ttgraph.semantics.definitions_file import load_definitions


@pytest.fixture
def load(wholesale):
    def loaded(text, encoding="utf-8"):
        Path("semantics.yaml").write_bytes(text.encode(encoding))
        return load_definitions(Path("semantics.yaml"), wholesale.source.catalog, "sqlite")

    return loaded


def test_every_mistake_is_listed_with_its_place(load):
    with pytest.raises(InputError) as raised:
        load("""
version: 2
metric: {}
metrics:
  a: {sql: SUM(Orders.Frieght), format: money}
  b: {sql: Orders.Freight}
  c: {ratio: [c, c]}
  d: {ratio: [a, nothing], alias: [x]}
  e: {sql: "SELECT 1"}
dimensions:
  f: {sql: Country}
  f: {sql: Country}
tables:
  Order: {time: OrderDate}
relationships: [Orders.CustomerID]
""")
    for part in (
        "reads version 1",
        "metric is not a key here. Did you mean metrics?",
        "metrics.a: Orders has no column Frieght. Did you mean Freight?",
        "metrics.a: there is no format money",
        "metrics.b: each column of a metric must be in an aggregate",
        "metrics.c: its ratio goes round in a circle",
        "metrics.d: alias is not a key here",
        "metrics.e: 'SELECT 1' is not an SQL expression",
        "line 12: f is there twice",
        "dimensions.f: several tables have a column Country",
        "tables.Order: there is no table Order. Did you mean Orders?",
        "relationships, entry 1",
    ):
        assert part in str(raised.value)


def test_mistakes_in_formulas_balances_and_targets_are_listed(load):
    with pytest.raises(InputError) as raised:
        load("""
metrics:
  freight: {sql: SUM(Orders.Freight)}
  a: {formula: frieght * 2}
  b: {formula: b + freight}
  c: {formula: freight +}
  d: {sql: SUM(Orders.Freight), snapshot: latest}
  e: {sql: SUM(Orders.Freight), active: [Orders.OrderDate]}
  f: {sql: SUM(Orders.Freight), target_of: f}
  g: {sql: SUM(Orders.Freight), better: less}
  twice: {sql: freight * 2}
  h: {formula: freight, where: Orders.Frieght > 1}
dimensions:
  i: {sql: [Orders.Freight, Orders.OrderDate]}
""")
    for part in (
        "metrics.a: there is no metric frieght. Did you mean freight?",
        "metrics.b: its formula goes round in a circle",
        "metrics.c: 'freight +' is not a formula",
        "metrics.d: there is no snapshot latest",
        "metrics.e: active takes a start and an end",
        "metrics.f: it cannot be its own target",
        "metrics.g: there is no better less",
        "metrics.twice: its sql names other metrics. Write that under formula:",
        "metrics.h: Orders has no column Frieght",
        "dimensions.i: a list under sql takes one column for each table",
    ):
        assert part in str(raised.value)


@pytest.mark.parametrize(
    "text", ["metrics:\n\ta: 1", "- a", "a: &x [1]\nb: *x", "metrics: 3", "\0"]
)
def test_a_file_of_another_shape_is_an_input_error(load, text):
    with pytest.raises(InputError, match=r"semantics\.yaml"):
        load(text)


def test_a_missing_file_is_named(wholesale):
    with pytest.raises(InputError, match=r"nowhere\.yaml"):
        load_definitions(Path("nowhere.yaml"), wholesale.source.catalog)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it_reads_the_same(load, encoding):
    text = (
        "metrics:\r\n  freight:\r\n    sql: sum(orders.freight)\r\n    aliases: [运费，物流费]\r\n"
    )
    metric = load(text, encoding).metrics["freight"]
    assert (metric.aliases, metric.columns) == (("运费", "物流费"), (("Orders", "Freight"),))


def test_a_stored_value_such_as_no_stays_text(load):
    definitions = load("dimensions: {land: {sql: Customers.Country, values: {NO: [Norway]}}}")
    assert definitions.dimensions["land"].values == {"NO": ("Norway",)}


def test_a_ratio_in_percent_is_from_0_to_100(load, wholesale):
    definitions = load("""
metrics:
  sent: {sql: COUNT(Orders.ShippedDate)}
  taken: {sql: COUNT(Orders.OrderID)}
  fulfilment: {ratio: [sent, taken], format: percent}
""")
    assert answer(Planner(wholesale.source, definitions), "fulfilment") == [[86.0]]


def test_a_relationship_may_be_written_either_way_round(load, wholesale):
    definitions = load("relationships: [Suppliers.Country = Customers.Country]")
    edge = Planner(wholesale.source, definitions).joins.edges[0]
    assert (edge.child, edge.parent, edge.origin) == ("Customers", "Suppliers", "defined")
