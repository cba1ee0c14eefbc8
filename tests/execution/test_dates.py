"""Filters and buckets agree on each row's day, in every form and zone."""

from datetime import datetime

import duckdb
import pytest

from tests.execution.results import figures, on_every_engine
from tests.sources.engines import SERVERS

ASKED = ("revenue", "table: revenue by month")
# Each lies in another month somewhere. The offset of New York changes between the first two.
MOMENTS = {
    "2024-01-01T04:30:00+00:00": 1,
    "2024-06-01T00:30:00+02:00": 2,
    "2024-06-01T04:30:00+00:00": 4,
    "2024-06-30T21:30:00-05:00": 8,
    "2024-08-01T12:00:00+00:00": 16,
}
IN_JUNE = {None: 4, "Asia/Shanghai": 6, "America/New_York": 12}


def fill(database, kind, values):
    rows = ", ".join(f"({n}, {value}, {n})" for value, n in values)
    database.execute(
        f"CREATE TABLE orders (order_id INTEGER PRIMARY KEY, created_at {kind}, amount INTEGER);"
        f"INSERT INTO orders VALUES {rows}"
    )


def assert_june(database, expected):
    """One lock file serves every zone."""
    for zone, total in expected.items():
        report = database.report(*ASKED, time_zone=zone)
        assert figures(report) == [total, [["2024-06", total]]], (zone, report.text)
        assert report.warnings == ()


@pytest.fixture(autouse=True)
def _a_machine_far_away(monkeypatch):
    for name in ("TZ", "PGTZ"):
        monkeypatch.setenv(name, "Pacific/Kiritimati")


@pytest.mark.parametrize("engine", ["sqlite", "duckdb", *SERVERS])
def test_text_with_offsets_is_read_as_written_or_in_the_zone(database):
    spellings = ["+00:00", " +0200", "Z", ".250-05", ""]
    texts = [moment[:19] + end for moment, end in zip(MOMENTS, spellings, strict=True)]
    texts[1] = texts[1].replace("T00:30:00", " 00:30")
    fill(database, "VARCHAR(40)", zip(map(repr, texts), MOMENTS.values(), strict=True))
    assert_june(database, IN_JUNE | {None: 14, "UTC": 4})


@on_every_engine
@pytest.mark.parametrize("ticks", [1, 1000])
def test_seconds_and_milliseconds_since_1970(database, ticks):
    seconds = [int(datetime.fromisoformat(moment).timestamp()) * ticks for moment in MOMENTS]
    fill(database, "BIGINT", zip(seconds, MOMENTS.values(), strict=True))
    assert_june(database, IN_JUNE)
    database.execute(f"INSERT INTO orders VALUES (99, {1718000000 * 1000 // ticks}, 1)")
    assert "is not written like 1719705600" in database.report(*ASKED).warnings[0]


@pytest.mark.parametrize("engine", ["duckdb", *SERVERS])
def test_the_engines_own_type_with_a_zone(database):
    if database.engine in ("duckdb", "postgres"):
        fill(database, "TIMESTAMPTZ", ((repr(moment), n) for moment, n in MOMENTS.items()))
    else:
        seconds = {datetime.fromisoformat(moment).timestamp(): n for moment, n in MOMENTS.items()}
        fill(database, "TIMESTAMP", ((f"FROM_UNIXTIME({s})", n) for s, n in seconds.items()))
    assert_june(database, IN_JUNE)


def test_a_parquet_file_with_a_zone(database):
    rows = ", ".join(f"({n}, TIMESTAMPTZ '{moment}', {n})" for moment, n in MOMENTS.items())
    with duckdb.connect() as writer:
        writer.execute(f"COPY (FROM (VALUES {rows}) t(id, created_at, amount)) TO 'orders.parquet'")
    database.data = "orders.parquet"
    assert_june(database, IN_JUNE)


@pytest.mark.parametrize("engine", ["mysql"])
def test_mysql_reads_dates_in_text_where_some_are_empty(database):
    fill(database, "VARCHAR(20)", [("'2024-06-30'", 1), ("''", 2), ("'2024-07-31 09:00:00'", 4)])
    report = database.report(*ASKED, period="2024")
    assert figures(report)[0] == 5
    assert [row for row in figures(report)[1] if row[1]] == [["2024-06", 1], ["2024-07", 4]]


def test_a_timestamp_with_no_zone_is_left_alone(database):
    fill(database, "TEXT", ((repr(moment[:19]), n) for moment, n in MOMENTS.items()))
    assert_june(database, {None: 14, "Asia/Shanghai": 14})


@on_every_engine
def test_months_by_name(database):
    fill(
        database, "VARCHAR(9)", [("'May-24'", 1), ("'Jun-24'", 2), ("'JUN-24'", 4), ("'Jun-23'", 8)]
    )
    database.execute("ALTER TABLE orders RENAME COLUMN created_at TO period")
    assert_june(database, {None: 6})


@on_every_engine
@pytest.mark.parametrize(
    "days",
    [
        ("31-May-24", "1-Jun-24", "30-JUN-24", "15-Jun-23"),
        ("5/31/2024 9:03", "6/1/2024 17:03", "6/30/2024", "12/6/2024"),
        ("31.5.2024", "1.6.2024", "30.06.2024", "6.12.2024"),
    ],
)
def test_days_with_a_months_name_or_with_no_zeros(database, days):
    fill(database, "VARCHAR(20)", ((repr(day), 2**n) for n, day in enumerate(days)))
    assert_june(database, {None: 6})


def test_an_index_serves_a_filter_on_seconds(database):
    fill(database, "INTEGER", [(1718000000, 1), (1728000000, 2)])
    database.execute("CREATE INDEX by_time ON orders (created_at)")
    [found] = database.report("revenue").placeholders
    with database.agent() as agent:
        source = agent.parts.source(None)
        with source._connection(1) as connection:
            days = {name: str(day) for name, day in found.params.items()}
            assert "by_time" in str(
                connection.execute(f"EXPLAIN QUERY PLAN {found.sql}", days).fetchall()
            )


def test_the_last_day_is_found_in_any_form(database):
    fill(database, "TEXT", [("'31/05/2024'", 1), ("'06/06/2024'", 2)])
    assert "The data stop on June 6, 2024" in database.report("revenue").warnings[0]


@pytest.mark.parametrize("engine", ["postgres"])
def test_money_has_an_average(database):
    database.open_shop(amount="MONEY")
    asked = ("revenue", "average amount", "number of orders with amount over 15")
    assert figures(database.report(*asked)) == [70, pytest.approx(70 / 3), 2]
