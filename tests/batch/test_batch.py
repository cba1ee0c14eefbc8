import os
import signal
import sys
import uuid
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest

from tests.helpers import REPOSITORY, free_port, kill, run_cli, start, wait_until, write
from ttgraph import Agent

# About a tenth of a second of work, so that a process can be killed in the middle of a report.
SLOW = (
    "{{ WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 400000)"
    " SELECT MAX(i) FROM n }}"
)
DAYS = ["--every", "day", "--period", "2025-01", "-o", "out/{period}.md"]


@pytest.fixture(autouse=True)
def _project(store):
    write("ttgraph.yaml", "data: store.sqlite\nsemantics: store.yaml\nhome: home")


def texts():
    return {path.name: path.read_text().strip() for path in Path("out").glob("*.md")}


def test_each_report_has_its_own_figures_and_a_rerun_makes_only_the_missing():
    write("t.md", "{{ region }}: {{ revenue }} of {{ revenue | company-wide }}")
    command = ["batch", "t.md", "--each", "region", "--period", "2024", "-o", "out/{region}.md"]
    assert run_cli(*command).returncode == 0
    assert texts() == {"East.md": "East: 5 of 15", "West.md": "West: 10 of 15"}

    Path("out/West.md").unlink()
    again = run_cli(*command)
    assert [Path(line).name for line in again.stdout.splitlines()] == ["West.md"]
    assert "1 made, 1 already there" in again.stderr

    write("t.md", "{{ revenue }}")
    assert "2 made" in run_cli(*command).stderr
    with Agent(model=None) as agent:
        assert agent.report("t.md", period="2024").placeholders[0].rows == [[15]]


def test_a_query_that_ignores_the_parameter_stops_the_batch():
    write("t.md", "{{ revenue }} {{ SELECT SUM(amount) FROM sales }}")
    done = run_cli("batch", "t.md", "--each", "region", "-o", "out")
    assert done.returncode == 2 and "company-wide" in done.stderr
    assert not Path("out").exists()


def test_rows_of_a_file_give_parameters_and_periods():
    write("t.md", "For {{ manager }}: {{ revenue }}")
    Path("rows.csv").write_bytes(
        "region;manager;Period\r\nEast;Zoë;2024\r\nEast;Ben;2025-02\r\n".encode("utf-8-sig")
    )
    assert run_cli("batch", "t.md", "--rows", "rows.csv", "-o", "out/{manager}.md").returncode == 0
    assert texts() == {"Zoë.md": "For Zoë: 5", "Ben.md": "For Ben: 240"}


def test_a_report_fails_on_its_own_and_is_tried_again():
    write("t.md", "{{ SELECT json(CASE :region WHEN 'East' THEN '{' ELSE '1' END) }}")
    for made in ("1 made, 0 already there", "0 made, 1 already there"):
        done = run_cli("batch", "t.md", "--each", "region", "-o", "out/{region}.md")
        assert done.returncode == 1 and f"{made}, 1 with gaps" in done.stderr
    assert texts()["West.md"] == "1"


def assert_each_day_once(printed):
    days = [f"2025-01-{day:02}.md" for day in range(1, 32)]
    assert sorted(texts()) == days
    assert len(printed) == len(set(printed))
    assert texts()["2025-01-31.md"].startswith("40.5")


@pytest.mark.skipif(sys.platform != "linux", reason="finds a child process through /proc")
def test_a_pool_goes_on_when_one_of_its_processes_is_killed():
    write("t.md", f"{{{{ revenue }}}} {SLOW}")
    with ExitStack() as stack:
        batch = start(stack, "batch", "t.md", *DAYS, "--processes", "2")
        printed = [batch.stdout.readline() for _ in range(5)]
        children = Path(f"/proc/{batch.pid}/task/{batch.pid}/children").read_text().split()
        os.kill(int(children[-1]), signal.SIGKILL)
        printed += batch.stdout
        assert batch.wait() == 0
    assert_each_day_once(printed)


def test_a_killed_batch_is_finished_by_a_rerun():
    write("t.md", f"{{{{ revenue }}}} {SLOW}")
    with ExitStack() as stack:
        batch = start(stack, "batch", "t.md", *DAYS, "--processes", "1")
        printed = [batch.stdout.readline().strip() for _ in range(5)]
    assert_each_day_once(printed + run_cli("batch", "t.md", *DAYS).stdout.splitlines())


def test_two_workers_make_every_report_once_though_one_is_killed(
    redis_url, postgres_url, embedder_model, monkeypatch, tmp_path
):
    redis = pytest.importorskip("redis")
    port, user, queue = free_port(), uuid.uuid4().hex, uuid.uuid4().hex
    write("t.md", f"{{{{ takings }}}} {SLOW}")
    servers = {
        "CONFIG": REPOSITORY / "configs" / "server.yaml",
        "DATA": tmp_path / "store.sqlite",
        "SEMANTICS": tmp_path / "store.yaml",
        "HOME": tmp_path / "home",
        "THREADS": postgres_url,
        "MEMORY__SERVER": f"http://127.0.0.1:{port}",
        "BATCH__BROKER": redis_url,
        "BATCH__QUEUE": queue,
        "BATCH__RESEND_AFTER": "3",
    }
    for name, value in servers.items():
        monkeypatch.setenv(f"TTGRAPH_{name}", str(value))
    with ExitStack() as stack:
        chroma = [Path(sys.executable).with_name("chroma"), "run", "--path", "chroma"]
        start(stack, "--host", "127.0.0.1", "--port", port, program=chroma)
        workers = [start(stack, "worker", "--processes", "1") for _ in range(2)]
        wait_until(lambda: httpx.get(f"http://127.0.0.1:{port}/api/v2/heartbeat").is_success)
        with Agent(memory={"embedder": embedder_model}) as agent:
            agent.ask("call revenue takings", thread="t", user=user)
            assert "takings" in agent.memory(user).recall("takings")[0].text
        assert "2 messages" in run_cli("threads", "list", "--user", user).stdout
        assert not (tmp_path / "home" / "threads.sqlite").exists()

        broker = stack.enter_context(redis.from_url(redis_url))
        wait_until(lambda: broker.scard(f"_kombu.binding.{queue}.control.pidbox") == 2)
        batch = start(stack, "batch", "t.md", *DAYS, "--user", user, "--queue")
        printed = [batch.stdout.readline() for _ in range(15)]
        made = {line: Path(line.strip()).stat().st_mtime_ns for line in printed}
        kill(workers[0])
        printed += batch.stdout
        assert batch.wait() == 0
    assert_each_day_once(printed)
    assert made == {line: Path(line.strip()).stat().st_mtime_ns for line in made}


def test_a_stopped_broker_is_one_line():
    pytest.importorskip("celery")
    broker = f"redis://:hunter2@127.0.0.1:{free_port()}"
    done = run_cli("worker", TTGRAPH_BATCH__BROKER=broker)
    assert done.returncode == 1 and "broker does not answer" in done.stderr
    assert "hunter2" not in done.stderr and "Traceback" not in done.stderr


def test_months_that_a_spreadsheet_made_dates_are_not_taken_for_days():
    write("t.md", "{{ revenue }}")
    write("rows.csv", "Period\n2025-01-01\n2025-02-01\n")
    done = run_cli("batch", "t.md", "--rows", "rows.csv", "-o", "out")
    assert done.returncode == 2 and "a month that became a date" in done.stderr
