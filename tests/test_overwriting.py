"""No command replaces the data, a template or a good report, and a file keeps its rights."""

import json
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from filelock import FileLock
from typer.testing import CliRunner

from tests.helpers import write
from ttgraph import Agent
from ttgraph.batch import Order, is_finished, prepare, run_job, with_the_busy_last
from ttgraph.cli.app import app
from ttgraph.errors import InputError
from ttgraph.storage import write_atomically


@pytest.fixture
def agent(store):
    write("t.md", "{{ revenue }}")
    with Agent(**store) as agent:
        yield agent


def run(*arguments):
    return CliRunner().invoke(app, [*arguments, "--home", "home"], catch_exceptions=False)


def change(sql):
    with closing(sqlite3.connect("store.sqlite")) as database:
        database.executescript(sql)


def batch(agent, **more):
    order = Order(Path("t.md"), **{"each": ["region"], "outs": ["out/{region}.md"]} | more)
    return prepare(agent, order)[0]


def test_a_rewritten_file_keeps_its_mode_and_its_link():
    write("real.txt", "old").chmod(0o640)
    Path("link.txt").symlink_to("real.txt")
    write_atomically(Path("link.txt"), "new")
    assert Path("link.txt").is_symlink()
    assert (Path("real.txt").read_text(), Path("real.txt").stat().st_mode & 0o777) == ("new", 0o640)


def test_an_export_replaces_only_an_earlier_export(agent, monkeypatch):
    monkeypatch.setenv("TTGRAPH_MEMORY__EMBEDDER", "none")
    agent.ask("revenue")
    data = write("orders.csv", "id,amount\n1,2\n")
    for command, name in [("memory", "m.jsonl"), ("log", "log.csv"), ("log", "log.jsonl")]:
        export = [command, "export" if command == "memory" else "--out"]
        assert [run(*export, name).exit_code for _ in range(2)] == [0, 0]
        with pytest.raises(InputError, match="already there"):
            run(*export, str(data))
    assert data.read_text() == "id,amount\n1,2\n"


@pytest.mark.parametrize("out", ["data/budget.xlsx", "data/new.xlsx", "link.xlsx"])
def test_a_report_never_lands_on_the_data(store, out):
    Path("data").mkdir()
    write("data/budget.xlsx", "region,goal\nEast,1\n")
    Path("link.xlsx").symlink_to("data/budget.xlsx")
    data = ["sqlite:///store.sqlite", "data"]
    with Agent(**store | {"data": data}) as agent, pytest.raises(InputError, match="the data"):
        agent.report(write("t.md", "{{ revenue }}"), out)


def test_a_report_never_lands_on_another_template_or_on_the_rows(agent):
    with pytest.raises(InputError, match="is a template"):
        agent.report("t.md", write("other.md", "{{ revenue by region }}"))
    with pytest.raises(InputError, match="file of rows"):
        batch(agent, rows=write("r.xlsx", "region\nEast\n"), outs=["r.xlsx"])
    write("t.md", "{{ SELECT char(123, 123) || ' a ' || char(125, 125) }}")
    for _ in range(2):
        assert agent.report("t.md", "out.docx").files


@pytest.mark.parametrize("fault", ["file", "table"])
def test_a_good_report_stays_when_the_data_go_away(agent, fault):
    agent.report("t.md", "out.md")
    [job, _] = batch(agent)
    run_job(agent, job)
    files = [Path("out.md"), Path("out.sources.json"), Path("t.md.lock"), Path("out/East.md")]
    before = [file.read_bytes() for file in files]
    Path("store.sqlite").unlink() if fault == "file" else change("DROP TABLE sales")
    report = agent.report("t.md", "out.md")
    assert (report.status, report.files) == ("failed", ())
    assert "stays as it is" in report.warnings[-1]
    for receipt in Path("out").glob(".*/*.json"):
        receipt.unlink()
    assert run_job(agent, job).status == "failed"
    assert [file.read_bytes() for file in files] == before


def test_a_new_mistake_in_the_template_is_a_gap_in_the_new_report(agent):
    agent.report("t.md", "out.md")
    report = agent.report(write("t.md", "Now {{ revenue }} {{ SELECT nope FROM sales }}"), "out.md")
    assert report.status == "failed" and Path("out.md").read_text().startswith("Now 635.5")


def test_a_receipt_holds_only_for_the_same_settings_and_definitions(store, agent):
    [job, _] = batch(agent)
    run_job(agent, job)
    [receipt] = Path("out").glob(".*/*.json")
    receipt.write_text(json.dumps({"version": 1, "fingerprint": job.fingerprint}))
    assert is_finished(job)
    for more, finished in [({"source": {"timeout": 5}}, True), ({"currency": "EUR"}, False)]:
        with Agent(**store, **more) as other:
            assert is_finished(batch(other)[0]) == finished
    write("store.yaml", "metrics:\n  revenue: {sql: SUM(sales.amount), format: integer}\n")
    with Agent(**store) as other:
        assert not is_finished(batch(other)[0])


def test_a_batch_waits_for_a_report_that_its_twin_is_making(agent):
    jobs = batch(agent)
    run_job(agent, jobs[0])
    [lock] = (path.with_suffix(".lock") for path in Path("out").glob(".*/*.json"))
    held = FileLock(lock, thread_local=False)
    with ThreadPoolExecutor(1) as twin:
        twin.submit(held.acquire).result()
    ran = [run_job(agent, job) for job in jobs]
    assert [done.status for done in ran] == ["busy", "made"]
    threading.Timer(0.1, held.release).start()
    assert [done.status for done in with_the_busy_last(agent, jobs, ran)] == ["made", "kept"]
