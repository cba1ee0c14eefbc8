import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.helpers import free_port
from tests.tools.boxes import ODD, SHOP, agent_with, toolbox, use
from tests.tools.models import Calling, call, calls

pytest.importorskip("mcp")
KEY = "sk-live-0123456789"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("odd")


@pytest.fixture(scope="module")
def box(folder):
    with toolbox(folder=folder, servers={"odd": ODD | {"env": {"ODD_KEY": KEY}}}) as box:
        yield box


def test_a_counter_gives_one_then_two_because_the_connection_is_kept(box):
    assert [use(box, "counter").text for _ in range(2)] == ["1", "2"]


def test_a_string_that_holds_json_arrives_as_that_string(box):
    assert use(box, "echo", text='{"a": 1}').text == 'str {"a": 1}'


def test_a_tool_without_annotations_counts_as_changing(box):
    tools = box.inventory().tools
    assert tools["unmarked"].needs_approval and not tools["counter"].changes


def test_an_error_is_not_retried_and_a_secret_in_it_is_hidden(box, folder):
    result = use(box, "refuse")
    assert (result.ok, result.tries, result.text) == (False, 1, "The key *** has expired.")
    assert KEY not in (folder / "home/logs/execution.jsonl").read_text() + repr(box.settings)


def test_a_change_during_which_the_server_dies_is_not_retried(box, folder):
    result = use(box, "unmarked", die=True)
    assert not result.ok and "may have taken effect" in result.text
    assert (folder / "effects").read_text() == "x"


def test_a_change_reaches_a_server_that_died_while_idle(box):
    os.kill(int(use(box, "process").text), signal.SIGKILL)
    assert use(box, "unmarked").text == "done"


def test_each_parallel_call_gets_a_result_when_one_fails_and_the_server_dies():
    round_of_three = calls(("refuse", {}), ("crash_once", {}), ("echo", {"text": "hi"}))
    model = Calling(replies=[round_of_three, call("process"), "Partly done."])
    with agent_with(model, servers={"odd": ODD}) as agent:
        answer = agent.ask("Use echo and the others")
    assert answer.status == "answered" and answer.text.startswith("Partly done.")
    assert "refuse failed" in answer.text
    assert all(said in model.prompts[1] for said in ("has expired", "recovered", "str hi"))
    with pytest.raises(ProcessLookupError):
        os.kill(int(model.prompts[2].rpartition("\n")[2]), 0)


@pytest.mark.parametrize(
    ("server", "cause"),
    [
        ({"command": "./no-such-program"}, "No such file"),
        ({"command": sys.executable, "args": ["-c", "exit('No licence')"]}, "No licence"),
        ({"command": "x", "env": {"A": "${NOT_SET_ANYWHERE}"}}, "NOT_SET_ANYWHERE is not set"),
    ],
)
def test_a_server_that_does_not_start_is_explained(server, cause):
    with agent_with(Calling(replies=["Hm."]), servers={"broken": server}) as agent:
        answer = agent.ask("Look up the teapot")
    assert answer.status == "failed" and "broken" in answer.text and cause in answer.text


def test_a_server_that_never_answers_is_given_up():
    silent = {"command": sys.executable, "args": ["-c", "import sys; sys.stdin.read()"]}
    with toolbox(servers={"silent": silent}, connect_timeout=0.5) as box:
        assert "did not answer in 0.5 seconds" in box.inventory().absent["silent"]
        assert "not tried again" in box.inventory().absent["silent"]


def test_the_shop_over_streamable_http_until_it_stops():
    port = free_port()
    command = [sys.executable, *SHOP["args"], "--port", str(port)]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None and not _listens(port):
                time.sleep(0.05)
            with toolbox(servers={"shop": {"url": f"http://127.0.0.1:{port}/mcp"}}) as box:
                assert "A-1001" in use(box, "place_order", product="mug", address="Here").text
                assert "placed" in use(box, "track_order", order_id="A-1001").text
                server.kill()
                server.wait()
                lost = use(box, "cancel_order", order_id="A-1001")
        finally:
            server.kill()
    assert not lost.ok and "No connection" in lost.text and "taken effect" not in lost.text


def test_a_question_about_data_starts_no_server_and_does_not_import_mcp(store):
    Path("ttgraph.yaml").write_text(
        f"tools: {{servers: {{s: {{command: {sys.executable}, args: [-c, \"open('ran','w')\"]}}}}}}"
    )
    Path("t.md").write_text("{{ revenue in 2024 }}")
    script = f"""
import sys
from ttgraph import Agent
with Agent({str(store["data"])!r}, "store.yaml", "any-model", memory={{"embedder": "none"}}) as a:
    assert a.ask("revenue by region").status == a.report("t.md").status == "answered"
assert "mcp" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
    assert not Path("ran").exists()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
