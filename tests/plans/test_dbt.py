"""A dbt manifest over the messy business gives what the same definitions give in YAML."""

import json

import pytest

from tests.plans.conftest import Business
from ttgraph.errors import InputError
from ttgraph.semantics import Refusal


def model(table, entities, dimensions, measures=(), **more):
    return {
        "name": table,
        "node_relation": {"alias": table, "schema_name": "main"},
        "entities": [{"name": n, "type": kind, "expr": expr} for n, kind, expr in entities],
        "dimensions": dimensions,
        "measures": measures,
        "defaults": {"agg_time_dimension": "ds"},
        **more,
    }


def dated(expr):
    return {"name": "ds", "type": "time", "expr": expr, "type_params": {"time_granularity": "day"}}


def metric(name, kind, where=None, **params):
    return {"name": name, "type": kind, "type_params": params, **filtered(where)}


def filtered(where):
    return {"filter": where and {"where_filters": [{"where_sql_template": where}]}}


PAID = "{{ Dimension('order__status') }} <> 'cancelled'"
MONTH = {"count": 1, "granularity": "month"}
MANIFEST = {
    "semantic_models": [
        model(
            "orders",
            [("order", "primary", "id"), ("customer", "foreign", "customer_id")],
            [
                dated("CAST(order_date AS TIMESTAMP)"),
                *({"name": name, "type": "categorical"} for name in ("status", "channel")),
            ],
            [{"name": "placed", "agg": "sum", "expr": "1"}],
        ),
        model(
            "customers",
            [("customer", "primary", "id")],
            [{"name": "country", "type": "categorical"}],
        ),
        model(
            "stock",
            [("product", "foreign", "product_id")],
            [dated("counted")],
            [
                {
                    "name": "quantity",
                    "agg": "sum",
                    "non_additive_dimension": {"name": "ds", "window_choice": "max"},
                }
            ],
            primary_entity="count",
        ),
        model("visits", [], [dated("day")], [{"name": "visits", "agg": "sum", "expr": "1"}]),
    ],
    "metrics": [
        metric("paid", "simple", PAID, measure={"name": "placed"}),
        metric(
            "people",
            "simple",
            PAID,
            expr="customer_id",
            metric_aggregation_params={"semantic_model": "orders", "agg": "count_distinct"},
        ),
        metric("on_hand", "simple", measure={"name": "quantity"}),
        metric(
            "web_share",
            "ratio",
            numerator={"name": "paid", **filtered("{{ Dimension('order__channel') }} = 'Web'")},
            denominator={"name": "paid"},
        ),
        metric(
            "gain",
            "derived",
            expr="paid - then_",
            metrics=[{"name": "paid"}, {"name": "paid", "alias": "then_", "offset_window": MONTH}],
        ),
        metric("so_far", "cumulative", PAID, measure={"name": "placed"}, grain_to_date="year"),
        metric(
            "of_regulars",
            "simple",
            "{{ Metric('paid', group_by=['customer']) }} > 4",
            measure={"name": "placed"},
        ),
        metric("bought", "conversion"),
        metric("twice", "derived", expr="2 * bought", metrics=[{"name": "bought"}]),
        metric("visits", "simple", measure={"name": "visits"}),
    ],
}


@pytest.fixture(scope="module")
def dbt(business, tmp_path_factory):
    path = tmp_path_factory.mktemp("dbt") / "semantic_manifest.json"
    path.write_text(json.dumps(MANIFEST))
    return Business(business.source, path)


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("customer__country, paid, people", "country, orders, buyers"),
        ("metric_time__month, paid", "month, orders"),
        ("month, on_hand", "month, stock"),
        ("web_share", "orders FILTER (WHERE channel = 'Web') / orders"),
        ("gain", "orders - earlier(orders, 1, 'month')"),
        ("so_far", "ytd(orders)"),
    ],
)
def test_each_kind_of_metric(dbt, business, theirs, ours):
    rows = dbt.ask(f"SELECT {theirs} FROM metrics", "2024-Q3")
    assert rows == business.ask(f"SELECT {ours} FROM metrics", "2024-Q3")
    assert rows[0][-1]


def test_a_dimension_is_reached_only_by_the_joins_in_its_name(dbt):
    with pytest.raises(Refusal, match="on_hand has no order__channel"):
        dbt.ask("SELECT order__channel, on_hand FROM metrics")


def test_a_metric_in_a_filter_covers_all_time(dbt):
    expected = dbt.source.run(
        "SELECT COUNT(*) FROM orders WHERE order_date >= '2024-01-01' AND customer_id IN (SELECT "
        "customer_id FROM orders WHERE status <> 'cancelled' GROUP BY 1 HAVING COUNT(*) > 4)"
    ).rows
    assert dbt.ask("SELECT of_regulars FROM metrics", "2024") == expected != [[0]]


@pytest.mark.parametrize(
    ("name", "reason"),
    [("bought", "conversion metric"), ("twice", "uses bought"), ("visits", "no table visits")],
)
def test_a_metric_that_cannot_be_worked_out_is_declined_by_name(dbt, name, reason):
    with pytest.raises(Refusal, match=f"{name} cannot be worked out here: .*{reason}"):
        dbt.ask(f"SELECT {name} FROM metrics")


def test_a_damaged_manifest_gets_a_message(business, tmp_path):
    path = tmp_path / "semantic_manifest.json"
    path.write_text('{"semantic_models": [{"name": "orders"}]}')
    with pytest.raises(InputError, match="dbt parse"):
        Business(business.source, path)
