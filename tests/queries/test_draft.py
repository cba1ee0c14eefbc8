from pathlib import Path

import pytest
import yaml

from tests.queries.bookshop import Bookshop
from ttgraph import Agent
from ttgraph.queries.drafting import draft_project
from ttgraph.settings.source import SourceSettings
from ttgraph.sources import open_source


def drafted(data, period=None):
    """The definitions, and the report that the drafted template gives with no model."""
    with open_source(str(data), SourceSettings(), Path("cache")) as source:
        definitions, template = draft_project(source)
    Path("draft.yaml").write_text(definitions, "utf-8")
    Path("draft.md").write_text(template, "utf-8")
    with Agent(data=data, semantics="draft.yaml", model=None, memory={"embedder": "none"}) as agent:
        report = agent.report("draft.md", "out.md", period)
    assert {(each.status, each.source) for each in report.placeholders} == {("answered", "planner")}
    return yaml.safe_load(definitions), {each.question: each.rows for each in report.placeholders}


def test_a_draft_has_metrics_and_dates_and_its_template_is_filled(tmp_path):
    Bookshop(tmp_path)
    definitions, rows = drafted(tmp_path / "books.sqlite", "2024")
    assert definitions["tables"] == {"orders": {"time": "order_date"}}
    assert [metric["sql"] for metric in definitions["metrics"].values()] == [
        "SUM(order_lines.quantity * order_lines.price)",
        "SUM(order_lines.quantity)",
        "SUM(orders.total)",
    ]
    assert rows["number of orders"] == [[4]]


def test_keys_are_inferred_and_odd_names_stay_names(tmp_path):
    folder = tmp_path / "files"
    folder.mkdir()
    (folder / "shops.csv").write_text("shop_id,Zone {{x}}\n1,N\n2,N\n3,S\n4,S\n")
    lines = [f"{n},{n % 4 + 1},2024-0{n}-01,{n}" for n in range(1, 9)]
    (folder / "visits.csv").write_text(
        "\n".join(["id,shop_id,day,Amount | net: €", *lines]), "utf-8"
    )
    definitions, rows = drafted(folder)
    assert definitions["relationships"] == ["visits.shop_id = shops.shop_id"]
    assert [[36]] in rows.values()


def test_only_money_is_drafted_as_currency(tmp_path):
    (tmp_path / "jobs.csv").write_text("job,Hours Spent,Cost (EUR)\na,1,20\nb,2,30\n")
    definitions, _ = drafted(tmp_path / "jobs.csv")
    formats = {name: body.get("format") for name, body in definitions["metrics"].items()}
    assert formats == {"total hours spent": None, "total cost": "currency"}


@pytest.mark.parametrize("name", ["chinook/chinook.sqlite", "defog/db/broker.sqlite"])
def test_real_databases_get_a_template_with_breakdowns(shared_data, name):
    _, rows = drafted(shared_data / name)
    assert any(" by " in question for question in rows)
