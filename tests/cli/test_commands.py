import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import TTGRAPH, free_port, quiet_environment, run_cli, write


def test_the_example_is_written_and_filled_from_another_folder():
    assert run_cli("init", "demo").returncode == 0
    done = run_cli("report", "demo/monthly.md", "--period", "2025-06", "-o", "june.html")
    assert (done.returncode, done.stdout) == (0, "june.html\n")
    assert "from the planner. Model calls: 0." in done.stderr
    assert "<svg" in Path("june.html").read_text(encoding="utf-8")


def test_init_replaces_nothing():
    write("semantics.yaml", "mine")
    done = run_cli("init")
    assert (done.returncode, Path("semantics.yaml").read_text()) == (2, "mine")
    assert not Path("shop.sqlite").exists()


def test_init_drafts_a_project_that_fills(store):
    assert run_cli("init", "project", "--data", store["data"]).returncode == 0
    assert run_cli("report", "project/report.md", "--period", "2025", "-o", "o.md").returncode == 0
    assert "620.5" in Path("o.md").read_text(encoding="utf-8")


def test_a_gap_exits_with_one_and_the_rest_is_filled(store):
    write("t.md", "{{ SELECT COUNT(*) FROM sales WHERE region = :region }} and {{ gross margin }}")
    done = run_cli("report", "t.md", "--data", store["data"], "--param", "region=East", "--json")
    assert done.returncode == 1 and "Not filled: gross margin" in done.stderr
    report = json.loads(done.stdout)
    assert [p["rows"] for p in report["placeholders"]] == [[[4]], []]
    assert Path(report["files"][0]).is_file()


def test_json_goes_to_standard_output_and_logs_to_standard_error(store):
    done = run_cli("ask", "number of sales", "--data", store["data"], "--json", "--log", "info")
    answer = json.loads(done.stdout)
    assert (answer["status"], answer["rows"], answer["source"]) == ("answered", [[7]], "planner")
    assert json.loads(done.stderr.splitlines()[-1])["trace_id"] == answer["trace_id"]


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["missing.md"], "missing.md"),
        (["t.md", "--data", "missing.sqlite"], "missing.sqlite"),
        (["t.md", "--period", "soon"], "soon"),
        (["t.md", "--as-of", "10/2"], "10/2"),
        (["t.md", "-o", "out.key"], ".docx"),
        (["t.md", "--model", "some-model"], "ollama serve"),
    ],
)
def test_bad_input_is_one_line_and_exits_with_two(store, arguments, named):
    write("t.md", "{{ revenue }}")
    stopped = f"127.0.0.1:{free_port()}"
    done = run_cli("report", *arguments, TTGRAPH_DATA=str(store["data"]), OLLAMA_HOST=stopped)
    [line] = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (2, "") and named in line


def test_a_missing_model_names_the_command_that_gets_it(store, ollama_model):
    done = run_cli("ask", "revenue", "--data", store["data"], "--model", "no-such-model")
    assert done.returncode == 2 and "ollama pull no-such-model" in done.stderr


def test_chat_follows_up_and_resumes_its_thread(store):
    chat = ["chat", "--data", store["data"], "--semantics", store["semantics"], "--thread", "t"]
    first = run_cli(*chat, typed="revenue by region in 2024\n/sql\n")
    assert "| West" in first.stdout and "GROUP BY" in first.stdout
    assert "360.5" in run_cli(*chat, typed="and 2025?\n/quit\n").stdout
    assert "4 messages\tt" in run_cli("threads", "list").stdout


def test_doctor_names_what_is_wrong_and_goes_on(store):
    done = run_cli("doctor", "--data", "missing.sqlite")
    assert done.returncode == 1 and "missing.sqlite" in done.stdout and "fonts" in done.stdout
    assert run_cli("doctor", "--data", store["data"]).returncode == 0


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_stops_queries_that_would_run_for_minutes(store):
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT MAX(i) FROM n"
    write("t.md", f"{{{{ {endless} }}}} {{{{ {endless} }}}}")
    command = [*TTGRAPH, "report", "t.md", "--data", store["data"], "-o", "o.md", "--log", "debug"]
    environment = quiet_environment(TTGRAPH_SOURCE__TIMEOUT="600")
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
        next(line for line in process.stderr if "query_started" in line)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
        assert "Traceback" not in process.stderr.read()
    assert not Path("o.md").exists()


def test_help_imports_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "ttgraph", "--help"],
        capture_output=True,
        text=True,
    )
    imported = {line.split("|")[-1].strip().split(".")[0] for line in done.stderr.splitlines()}
    heavy = {"langgraph", "langchain_core", "chromadb", "matplotlib", "numpy", "duckdb", "sqlglot"}
    assert "typer" in imported and not imported & (
        heavy | {"sqlalchemy", "onnxruntime", "pydantic"}
    )


def test_a_relative_period_is_resolved_in_the_default_name(store):
    write("t.md", "{{ period }}")
    options = ("--period", "last-month", "--as-of", "2025-02-10")
    assert run_cli("report", "t.md", "--data", store["data"], *options).stdout == (
        "t-January-2025.html\n"
    )


def test_a_question_with_no_data_is_bad_usage():
    done = run_cli("ask", "SELECT 1")
    assert (done.returncode, done.stdout) == (2, "") and "--data" in done.stderr
