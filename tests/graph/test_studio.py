"""Drives the real development server, as Studio does."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import httpx
import pytest
from langgraph_sdk import get_sync_client

from tests.helpers import REPOSITORY, free_port, quiet_environment


@pytest.fixture(scope="module")
def studio(tmp_path_factory, ollama_model):
    pytest.importorskip("langgraph_api")
    folder, port = tmp_path_factory.mktemp("studio"), free_port()
    shutil.copy(REPOSITORY / "langgraph.json", folder)
    command = [Path(sys.executable).with_name("langgraph"), "dev", "--no-browser", "--no-reload"]
    variables = json.loads((folder / "langgraph.json").read_text())["env"]
    variables |= {"TTGRAPH_MODEL": ollama_model, "TTGRAPH_SQL__REPAIRS__MEDIUM": "0"}
    with (folder / "server.log").open("w") as log:
        server = subprocess.Popen(
            [*command, "--port", str(port)],
            cwd=folder,
            env=quiet_environment(**variables),
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    try:
        _wait_for(f"http://127.0.0.1:{port}/ok", server, folder / "server.log")
        yield get_sync_client(url=f"http://127.0.0.1:{port}")
    finally:
        os.killpg(server.pid, signal.SIGKILL)
        server.wait()


def _wait_for(url, server, log):
    for _ in range(600):
        assert server.poll() is None, log.read_text()
        try:
            httpx.get(url).raise_for_status()
        except httpx.HTTPError:
            time.sleep(0.2)
        else:
            return
    pytest.fail(log.read_text())


def test_a_run_stops_before_chart_shows_its_prompt_and_resumes(studio):
    thread = studio.threads.create()["thread_id"]
    question = {"messages": [{"role": "user", "content": "the middling list price of products"}]}
    studio.runs.wait(thread, "ttgraph", input=question, interrupt_before=["chart"])

    state = studio.threads.get_state(thread)
    values = state["values"]
    assert (state["next"], values["turn"], values["depth"]) == (["chart"], 1, 1)
    prompt = values["prompts"][-1]
    assert prompt["sent"] and "middling list price" in prompt["prompt"]
    assert ("task", "CRITICAL", "whole") in [
        (part["name"], part["priority"], part["fate"]) for part in prompt["components"]
    ]

    ended = studio.runs.wait(thread, "ttgraph", input=None)
    assert (ended["turn"], ended["messages"][-1]["type"]) == (3, "ai")


def test_the_input_form_can_be_filled_in(studio):
    [assistant] = studio.assistants.search()
    schemas = studio.assistants.get_schemas(assistant["assistant_id"])
    schema = schemas["input_schema"]
    assert {"user_id", "as_of", "within"} <= set(schemas["context_schema"]["properties"])
    assert {"Run", "Occasion", "Item"} <= set(schemas["state_schema"]["$defs"])
    assert set(schema["properties"]) == {"messages", "report"}
    assert {"template", "out", "period"} <= set(schema["$defs"]["ReportInput"]["properties"])

    report = {"template": "monthly.md", "out": "june.md", "period": "2025-06", "locked": True}
    ended = studio.runs.wait(None, "ttgraph", input={"report": report})
    assert ended["messages"][-1]["content"].startswith("Wrote june.md")


def test_a_run_stops_inside_a_section_takes_its_state_back_and_ends(studio, tmp_path):
    template, out = tmp_path / "nested.md", tmp_path / "out.md"
    template.write_text("{{ each: top 2 channels by revenue }}\n- {{ units }}\n{{ end }}\n")
    report = {"template": str(template), "out": str(out), "period": "2025-06"}
    thread = studio.threads.create()["thread_id"]
    options = {"interrupt_before": ["sql"], "context": {"within": {"country": "Japan"}}}
    studio.runs.wait(thread, "ttgraph", input={"report": report}, **options)

    values = studio.threads.get_state(thread)["values"]
    edited = {key: values[key] for key in ("run", "job", "placeholders")}
    studio.threads.update_state(thread, edited, as_node="dispatch")
    studio.runs.wait(thread, "ttgraph", input=None, **options)

    [task] = studio.threads.get_state(thread, subgraphs=True)["tasks"]
    inside = task["state"]
    assert (task["name"], inside["next"], inside["values"]["depth"]) == ("each", ["sql"], 3)
    ended = studio.runs.wait(thread, "ttgraph", input=None, **options)
    assert "2 of 2" in ended["messages"][-1]["content"]
    assert out.read_text().split() == ["-", "16", "-", "8"]
