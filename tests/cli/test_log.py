import csv
import json
from pathlib import Path

import pytest
from langchain_core.tools import tool
from typer.testing import CliRunner

from tests.tools.boxes import agent_with
from tests.tools.models import Calling, call
from ttgraph.cli.app import app
from ttgraph.errors import InputError
from ttgraph.logs import append_record, read_records

LOG = Path("home/logs/execution.jsonl")


@tool
def lookup(word: str, password: str = "") -> str:
    """Look up a word."""
    if word == "bad":
        raise ValueError("No such word")
    return "=1+1"


@pytest.fixture
def traces():
    replies = [
        call("lookup", word="tea", password="hunter2"),
        "Hot.",
        call("lookup", word="bad"),
        "No.",
    ]
    with agent_with(Calling(replies=replies), [lookup]) as agent:
        asked = {"ann": "Look up tea", "bob": "Look up bad"}
        return {user: agent.ask(text, user=user).trace.id for user, text in asked.items()}


def run(*arguments):
    return CliRunner().invoke(app, ["log", *arguments, "--home", "home"], catch_exceptions=False)


def events(*arguments):
    return [json.loads(line) for line in run("--json", *arguments).stdout.splitlines()]


def test_one_request_is_shown_by_the_start_of_its_trace_id(traces):
    lines = run("--trace", traces["ann"][:8]).stdout.splitlines()
    kinds = sorted(line.split()[2] for line in lines)
    assert kinds == ["memory_write", "model_call", "model_call", "run", "tool_call"]


def test_events_are_filtered(traces):
    assert {event["trace_id"] for event in events("--user", "bob")} == {traces["bob"]}
    assert len(events("--user", "bob", "--event", "model_call")) == 2
    assert [e["error"] for e in events("--failed", "--tool", "lookup")] == ["No such word."]
    assert [event["event"] for event in events("-n", "1")] == ["run"]
    assert not events("--since", "2999-01-01")


def test_a_secret_argument_is_nowhere_in_the_log(traces):
    assert "hunter2" not in LOG.read_text()


def test_a_csv_export_keeps_text_as_text(traces):
    run("--event", "tool_call", "-o", "calls.csv")
    rows = list(csv.DictReader(Path("calls.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["user"], row["result"]) for row in rows] == [("ann", "'=1+1"), ("bob", "")]


def test_pruning_takes_old_events_and_detections_and_leaves_the_rest(traces):
    detections, before = LOG.with_name("detections.jsonl"), len(events())
    append_record(LOG, {"version": 1, "at": "2020-01-01T00:00:00+00:00", "event": "run"})
    append_record(detections, {"version": 1, "time": "2020-01-01T00:00:00+00:00"})
    assert run("prune", "--older-than", "30").stdout == "Deleted 2 events.\n"
    assert len(events()) == before and len(list(read_records(detections))) == 2


def test_pruning_one_user_leaves_the_others(traces):
    run("prune", "--older-than", "0", "--user", "ann")
    assert {event["trace_id"] for event in events()} == {traces["bob"]}
    assert [d["userInput"] for d in read_records(LOG.with_name("detections.jsonl"))] == [
        "Look up bad"
    ]


@pytest.mark.parametrize(
    "arguments",
    [
        ["--since", "soon"],
        ["-o", "log.xlsx"],
        ["-o", str(LOG)],
        ["--user", "ann", "prune", "--older-than", "0"],
    ],
)
def test_bad_usage_is_refused(arguments):
    with pytest.raises(InputError):
        run(*arguments)


def test_an_empty_log_says_so_and_makes_no_home():
    assert "No events" in run().stderr and "Deleted 0" in run("prune", "--older-than", "1").stdout
    assert not Path("home").exists()
