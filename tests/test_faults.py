"""Whole commands, with something going wrong halfway."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import textwrap
import threading
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest

from tests.helpers import (
    HARD,
    TTGRAPH,
    free_port,
    quiet_environment,
    run_cli,
    start,
    wait_until,
    write,
)
from ttgraph import Agent

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")
REPORT = ["report", "t.md", "-o", "out.md", "--json"]


@pytest.fixture(autouse=True)
def _project(store):
    write("ttgraph.yaml", "data: store.sqlite\nsemantics: store.yaml\nhome: home")


@pytest.mark.parametrize("victim", ["t.md.lock", "out.md"])
def test_a_kill_in_the_middle_of_a_write_leaves_the_good_file(victim):
    write("t.md", "{{ revenue }}")
    run_cli(*REPORT)
    good = Path(victim).read_bytes()
    write("t.md", "{{ revenue }} from {{ number of sales }}")
    dies_before_replacing = f"""
        import os, sys
        from ttgraph.cli import main
        def hook(event, arguments):
            if event == "os.rename" and str(arguments[1]).endswith({victim!r}):
                os.kill(os.getpid(), 9)
        sys.addaudithook(hook)
        main()
    """
    program = [sys.executable, "-c", textwrap.dedent(dies_before_replacing)]
    assert subprocess.run([*program, *REPORT], env=quiet_environment()).returncode == -9
    assert Path(victim).read_bytes() == good
    assert run_cli(*REPORT).returncode == 0
    assert Path("out.md").read_text().strip() == "635.5 from 7"


@pytest.mark.parametrize("room", [0, 100_000])
def test_a_full_disk_is_one_line_and_the_good_report_stays(room):
    import resource

    write("t.md", "{{ revenue }}")
    run_cli(*REPORT)
    write("t.md", "{{ revenue }}" + " and more" * 20_000)
    done = subprocess.run(
        [*TTGRAPH, *REPORT],
        capture_output=True,
        text=True,
        env=quiet_environment(PYTHONDONTWRITEBYTECODE="1"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    [line] = done.stderr.splitlines()
    assert done.returncode == 1 and "free space" in line
    assert Path("out.md").read_text().strip() == "635.5"
    assert not list(Path().glob("*.part"))


def test_commands_on_one_home_at_once_lose_nothing():
    write("t.md", "{{ revenue }} from {{ number of sales }}")
    with ExitStack() as stack:
        commands = [
            start(stack, "ask", f"call revenue {name}", "--thread", "t")
            for name in ("takings", "income")
        ]
        commands += [start(stack, "report", "t.md", "-o", f"{n}.md") for n in range(2)]
        assert [command.wait(200) for command in commands] == [0] * 4
    with Agent(model=None, memory={"embedder": "none"}) as agent:
        assert agent.ask("takings and income").rows[0][0] == 635.5
        assert len(agent.history("t")) == 4
        assert agent.report("t.md", locked=True).status == "answered"


@pytest.mark.parametrize("fault", ["SIGKILL", "SIGSTOP"])
def test_ollama_stops_or_hangs_halfway(store, ollama_model, fault):
    if not shutil.which("ollama"):
        pytest.skip("needs the ollama program on PATH")
    host = f"127.0.0.1:{free_port()}"
    write("t.md", f"{{{{ revenue }}}}\n\n{{{{ {HARD} }}}}")
    with ExitStack() as stack:
        server = start(stack, "serve", program=["ollama"], OLLAMA_HOST=host, OLLAMA_NOPRUNE="1")
        wait_until(lambda: httpx.get(f"http://{host}").is_success)
        llm = {"host": host, "timeout": 3 if fault == "SIGSTOP" else 120}
        agent = stack.enter_context(Agent(**store | {"model": ollama_model}, llm=llm))
        assert agent._services.model.exact

        def strike():
            # Once the model is being loaded, the call is under way.
            wait_until(lambda: len(_group(server.pid)) > 1)
            os.killpg(server.pid, getattr(signal, fault))

        striker = threading.Thread(target=strike)
        striker.start()
        report = agent.report("t.md", "out.md")
        striker.join()
    assert [p.status for p in report.placeholders] == ["answered", "failed"]
    assert re.search(r"ollama serve|llm\.timeout", report.placeholders[1].error)
    assert Path("out.md").read_text().startswith("635.5")


def _group(leader):
    return subprocess.run(["pgrep", "-g", str(leader)], capture_output=True).stdout.split()


def test_the_database_goes_away_halfway(postgres_url):
    psycopg = pytest.importorskip("psycopg")
    write("t.md", "{{ SELECT 1 }} {{ SELECT COUNT(*) FROM generate_series(1, 2000000000) AS cut }}")
    with ExitStack() as stack:
        report = start(stack, *REPORT, "--data", postgres_url)
        admin = stack.enter_context(psycopg.connect(postgres_url, autocommit=True))
        sever = (
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
            " WHERE pid <> pg_backend_pid() AND state = 'active'"
            " AND now() - query_start > '0.3 s' AND datname = current_database()"
        )
        wait_until(lambda: admin.execute(sever) and report.poll() is not None)
        filled = json.load(report.stdout)
    assert (report.returncode, [p["rows"] for p in filled["placeholders"]]) == (1, [[[1]], []])
