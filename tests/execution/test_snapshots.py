"""One report, one state of the data."""

import time
from pathlib import Path

import pytest

from tests.execution.results import figures, on_every_engine
from ttgraph.errors import QueryError
from ttgraph.sources import Snapshot, Source, sqlite

ASKED = ("revenue", "table: revenue by month", "table: revenue by year")
MORE = "UPDATE orders SET amount = amount + 1"


def totals(report):
    return {
        figure if isinstance(figure, int | float) else figure[0][1] for figure in figures(report)
    }


@pytest.mark.parametrize("engine", ["sqlite", "postgres", "mariadb"])
def test_a_write_between_two_queries_is_not_seen(database, monkeypatch):
    database.open_shop()
    if database.engine == "sqlite":
        database.execute("PRAGMA journal_mode = WAL")
    database.report(*ASKED)
    run = Source._result

    def then_write(*arguments):
        result = run(*arguments)
        database.execute(MORE)
        return result

    monkeypatch.setattr(Source, "_result", then_write)
    report = database.report(*ASKED)
    assert (totals(report), report.warnings) == ({70}, ())


@on_every_engine
def test_a_failed_query_does_not_end_the_snapshot(database):
    database.open_shop()
    with database.agent() as agent, (snapshot := Snapshot()).entered():
        source, state = agent.parts.source(None), snapshot.state
        with pytest.raises(QueryError):
            source.run("SELECT nothing_ FROM orders")
        assert source.run("SELECT COUNT(*) FROM orders").rows == [[5]]
        assert snapshot.state == state
        snapshot.release()


def test_a_waiting_run_lets_writers_in_and_then_reads_everything_again(database, monkeypatch):
    from ttgraph.nodes import sql

    database.open_shop()
    monkeypatch.setattr(sqlite, "BLOCKING_IDLE_SECONDS", 0.05)
    run, written = sql._run, []

    def then_write(*arguments):
        item = run(*arguments)
        if item.request.text.startswith("top") and not written:
            written.append(database.execute(MORE))
        return item

    monkeypatch.setattr(sql, "_run", then_write)
    Path("t.md").write_text(
        "Revenue was {{ revenue }}. The best was {{ top country by revenue }}, with "
        "{{ revenue in that country }}."
    )
    with database.agent() as agent:
        report = agent.report("t.md", "out.md", "2024-06")
    assert [each.rows[0][-1] for each in report.placeholders[::2]] == [73, 62]
    assert report.warnings == ()


def test_an_idle_snapshot_of_a_file_that_did_not_change_is_still_the_same(database, monkeypatch):
    database.open_shop()
    monkeypatch.setattr(sqlite, "BLOCKING_IDLE_SECONDS", 0.01)
    with database.agent() as agent, (snapshot := Snapshot()).entered():
        states = []
        for change in ("", "", MORE):
            time.sleep(0.05)
            database.execute(change)
            agent.parts.source(None).run("SELECT 1")
            states.append(snapshot.state)
    assert states[0] == states[1] != states[2]


def test_a_file_that_is_replaced_in_a_run_is_read_again(monkeypatch):
    from ttgraph import Agent
    from ttgraph.nodes import sql

    def write(amount):
        Path("orders.csv").write_text(f"order_id,order_date,amount\n1,2024-06-30,{amount}\n")

    write(1)
    run = sql._run

    def then_write(*arguments):
        item = run(*arguments)
        if Path("orders.csv").read_text().endswith(",1\n"):
            write(20)
        return item

    monkeypatch.setattr(sql, "_run", then_write)
    Path("t.md").write_text("{{ total amount }}\n\n{{ table: total amount by month }}")
    with Agent("orders.csv", model=None, memory={"embedder": "none"}) as agent:
        assert len(totals(agent.report("t.md", "out.md", "2024-06"))) == 1


def test_a_finished_report_holds_nothing(database):
    database.open_shop()
    with database.agent() as agent:
        agent.ask("revenue")
        started = time.monotonic()
        database.execute(MORE)
        assert time.monotonic() - started < sqlite.BLOCKING_IDLE_SECONDS
        assert agent.ask("revenue").rows == [[160]]
