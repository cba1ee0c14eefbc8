from contextlib import contextmanager
from datetime import date
from decimal import Decimal

import pytest

from tests.plans import messy
from tests.sources.engines import copied
from ttgraph.language import parse_period
from ttgraph.plans import Occasion, bind, compile_plan, read_metrics_sql
from ttgraph.semantics import Schema, load_definitions
from ttgraph.settings import SourceSettings
from ttgraph.sources import open_source

TODAY = date(2024, 10, 15)


class Business:
    """Runs plans on one engine."""

    def __init__(self, source, definitions):
        self.source = source
        self.schema = Schema(source, load_definitions(definitions, source.catalog, source.dialect))

    def run(self, plan, occasion=None):
        occasion = occasion or Occasion(TODAY)
        query = compile_plan(self.schema, plan, occasion, "en")
        rows = self.source.run(query.sql, bind(query, occasion, {})).rows
        return query, [[plain(value) for value in row] for row in rows]

    def ask(self, sql, period=None, **more):
        occasion = Occasion(TODAY, period and parse_period(period, TODAY), **more)
        return self.run(read_metrics_sql(sql, self.schema, occasion), occasion)[1]


def plain(value):
    if isinstance(value, int | float | Decimal):
        return round(float(value) + 1e-9, 5)
    return str(value) if isinstance(value, date) else value


@contextmanager
def opened(engine, request, folder):
    database, definitions = messy.write(folder)
    with (
        copied(database, engine, request, folder) as data,
        open_source(data, SourceSettings(), folder) as source,
    ):
        yield Business(source, definitions)


@pytest.fixture(scope="module", params=["sqlite", "duckdb", "postgres", "mysql", "mariadb"])
def on_each_engine(request, tmp_path_factory):
    with opened(request.param, request, tmp_path_factory.mktemp("messy")) as business:
        yield business


@pytest.fixture(scope="module")
def business(request, tmp_path_factory):
    with opened("sqlite", request, tmp_path_factory.mktemp("messy")) as business:
        yield business
