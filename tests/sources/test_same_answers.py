"""The planner's answers to the Chinook questions do not depend on the engine."""

import json
from datetime import date
from decimal import Decimal

import pytest

from tests.sources.engines import copied
from ttgraph.errors import QueryError
from ttgraph.plans.binding import bind
from ttgraph.plans.query import Declined, Occasion
from ttgraph.reading.planner import Planner
from ttgraph.reading.request import Request
from ttgraph.semantics.definitions_file import load_definitions
from ttgraph.settings.source import SourceSettings
from ttgraph.sources import open_source

OCCASION = Occasion(date(2026, 1, 15))


def comparable(value):
    if isinstance(value, int | float | Decimal):
        return f"{float(value) + 1e-7:.2f}"
    return str(value).removesuffix(" 00:00:00")


def answers(data, chinook, cache):
    found = {}
    with open_source(data, SourceSettings(), cache) as source:
        planner = Planner(
            source, load_definitions(chinook / "semantics.yaml", source.catalog, source.dialect)
        )
        for line in (chinook / "questions.jsonl").read_text(encoding="utf-8").splitlines():
            question = json.loads(line)["question"]
            query = planner.plan(Request("q", question), OCCASION)
            if isinstance(query, Declined):
                found[question] = None
                continue
            try:
                rows = source.run(query.sql, bind(query, OCCASION, {})).rows
                found[question] = sorted([comparable(value) for value in row] for row in rows)
            except QueryError as error:
                pytest.fail(f"{question}: {error}\n{query.sql}")
    return found


@pytest.fixture(scope="module")
def on_sqlite(shared_data, tmp_path_factory):
    chinook = shared_data / "chinook"
    return answers(str(chinook / "chinook.sqlite"), chinook, tmp_path_factory.mktemp("cache"))


@pytest.mark.parametrize("engine", ["duckdb", "postgres", "mysql", "mariadb"])
def test_each_engine_answers_as_sqlite_does(engine, on_sqlite, shared_data, request, tmp_path):
    chinook = shared_data / "chinook"
    with copied(chinook / "chinook.sqlite", engine, request, tmp_path) as data:
        found = answers(data, chinook, tmp_path)
    assert {question: rows for question, rows in found.items() if rows != on_sqlite[question]} == {}
    assert sum(rows is not None for rows in found.values()) > len(found) / 2
