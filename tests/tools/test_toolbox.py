import asyncio
import json
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from langchain_core.tools import StructuredTool, tool

from tests.tools.boxes import agent_with, toolbox, use
from ttgraph import Settings
from ttgraph.errors import InputError
from ttgraph.settings.tools import ToolSettings
from ttgraph.tools.effects import changes_things
from ttgraph.tools.journal import CallJournal
from ttgraph.tools.tool import Call, Caller, Listing, Result


def flaky(name, failures, error=ConnectionError):
    seen = []

    def work() -> str:
        seen.append(time.monotonic())
        if len(seen) <= failures:
            raise error("the line is down")
        return "fine"

    return StructuredTool.from_function(work, name=name, description="A test."), seen


def listing(name, about="", read_only=None, **types):
    properties = {key: {"type": kind} for key, kind in types.items()}
    return Listing(name, about, {"properties": properties}, read_only)


@pytest.mark.parametrize(
    ("given", "own", "remote"),
    [
        (listing("add", "Add two numbers.", a="integer"), False, True),
        (listing("counter", "Increment the counter."), False, True),
        (listing("get_weather"), False, False),
        (listing("getOrder"), False, False),
        (listing("order_status"), False, True),
        (listing("list_deleted_files"), False, False),
        (listing("add", item="string"), True, True),
        (listing("add_to_cart", quantity="integer"), True, True),
        (listing("order_pizza"), True, True),
        (listing("cancelOrder"), True, True),
        (listing("update_status"), True, True),
        (listing("find_and_delete"), True, True),
        (listing("tidy", "Deletes old files."), True, True),
        (listing("取消订单"), True, True),
        (listing("delete_preview", read_only=True), False, False),
        (listing("get_token", read_only=False), True, True),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_which_tools_change_things(given, own, remote):
    assert [changes_things(given, p, ToolSettings()) for p in ("", "server")] == [own, remote]


def test_settings_win_over_a_tools_own_mark():
    settings = ToolSettings(changes=["shop.*"], read_only=["pay*"])
    assert changes_things(listing("get_x", read_only=True), "shop", settings)
    assert not changes_things(listing("pay", read_only=False), "bank", settings)


def test_a_change_is_refused_without_approval_unless_it_is_allowed():
    pay, seen = flaky("pay", 0)
    for allow, made in (([], 0), (["pay"], 1)):
        with toolbox([pay], allow=allow) as box:
            assert box.call(Call("id", "pay", {}), Caller("t"), "key").ok == bool(made)
        assert len(seen) == made


def test_a_read_is_retried_with_backoff_and_a_change_is_not():
    (read, reads), (pay, payments) = flaky("read", 2), flaky("pay", 2)
    with toolbox([read, pay], backoff=0.02) as box:
        assert use(box, "read").text == "fine"
        assert "may have taken effect" in use(box, "pay").text
    assert len(payments) == 1
    assert reads[1] - reads[0] >= 0.02 and reads[2] - reads[1] >= 0.04


@pytest.mark.parametrize("error", [ValueError, SystemExit])
def test_a_tools_own_error_is_a_result_and_is_not_retried(error):
    read, seen = flaky("read", 9, error)
    with toolbox([read]) as box:
        assert use(box, "read").text == "the line is down." and len(seen) == 1


def test_the_breaker_rests_a_failing_tool_and_then_tries_it_again(monkeypatch):
    (read, seen), (other, _) = flaky("read", 2), flaky("other", 0)
    with toolbox([read, other], retries=0, breaker_failures=2, breaker_seconds=600) as box:
        results = [use(box, "read") for _ in range(3)]
        assert len(seen) == 2 and "not tried again" in results[2].text
        assert use(box, "other").ok
        now = time.monotonic
        monkeypatch.setattr(time, "monotonic", lambda: now() + 601)
        assert use(box, "read").ok and use(box, "read").ok


def test_sync_and_async_tools_time_out():
    release = threading.Event()

    @tool
    def stuck() -> bool:
        """Never ends."""
        return release.wait(60)

    @tool
    async def nap(seconds: float) -> dict:
        """Sleeps."""
        await asyncio.sleep(seconds)
        return {"slept": seconds}

    with toolbox([stuck, nap], timeout=0.1, retries=0) as box:
        assert {use(box, "stuck").text, use(box, "nap", seconds=60).text} == {
            "No answer came in 0.1 seconds."
        }
    release.set()
    with toolbox([nap]) as box:
        assert json.loads(use(box, "nap", seconds=0).text) == {"slept": 0}


def test_one_key_makes_one_change_across_threads_and_restarts():
    pay, seen = flaky("pay", 0)
    with toolbox([pay]) as box, ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: use(box, "pay", "key"), range(8)))
    with toolbox([pay]) as box:
        assert use(box, "pay", "key").text == "fine"
    assert len(seen) == 1


def test_a_journal_of_version_one_tells_finished_calls_from_interrupted_ones():
    with closing(sqlite3.connect("tool_calls.sqlite")) as store:
        store.executescript(Path(__file__).with_name("journal-v1.sql").read_text())
    with closing(CallJournal(Path())) as journal:
        assert journal.claim("finished", "ann") == Result("A-1")
        assert "Check whether it took effect" in journal.claim("interrupted", "ann").text
        assert journal.claim("new", "ann") is None


def test_a_change_that_cannot_be_recorded_is_not_made():
    pay, seen = flaky("pay", 0)
    Path("home").mkdir()
    Path("home/tool_calls.sqlite").write_text("not a database, whatever its name says")
    with toolbox([pay]) as box:
        assert "was not made" in use(box, "pay").text and not seen


def test_a_huge_result_is_cut_and_says_so():
    dump = StructuredTool.from_function(lambda: "x" * 500, name="dump", description="A test.")
    with toolbox([dump], max_result_characters=100) as box:
        assert use(box, "dump").text.endswith("[Cut: the first 100 of 500 characters.]")


@pytest.mark.parametrize(
    "tools", [["search"], {"servers": {}}, [flaky("a", 0)[0], flaky("a", 0)[0]]]
)
def test_bad_tools_are_refused_at_the_start(tools):
    with pytest.raises(InputError):
        agent_with(None, tools)


@pytest.mark.parametrize("server", [{}, {"command": "x", "url": "http://x"}, {"url": "ftp://x"}])
def test_bad_servers_are_refused_without_showing_their_secrets(server):
    with pytest.raises(InputError, match=r"tools\.servers\.s") as raised:
        Settings(tools={"servers": {"s": server | {"headers": {"Key": "hush-hush"}}}})
    assert "hush" not in str(raised.value)


@pytest.fixture
def gateway(monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.seen.append((self.path, self.headers["Authorization"], body))
            status, reply = server.replies.pop(0)
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("CRM_TOKEN", "t0ps3cret")
    server.seen, server.replies = [], []
    server.settings = {
        "url": f"http://127.0.0.1:{server.server_port}",
        "headers": {"Authorization": "Bearer ${CRM_TOKEN}"},
        "tools": {"find_lead": {"description": "Find a lead."}, "merge": {"description": "Merge."}},
    }
    yield server
    server.shutdown()
    server.server_close()


def test_a_gateway_gets_the_call_and_a_read_outlasts_a_503(gateway):
    gateway.replies += [(503, {}), (200, {"result": {"lead": 7}})]
    with toolbox(gateways={"crm": gateway.settings}) as box:
        assert use(box, "find_lead", name='{"a": 1}').text == '{"lead": 7}'
    body = {"tool": "find_lead", "params": {"name": '{"a": 1}'}}
    body |= {"session_id": "thread", "trace_id": "trace"}
    assert gateway.seen == [("/invoke", "Bearer t0ps3cret", body)] * 2


@pytest.mark.parametrize(
    ("name", "reply", "cause"),
    [
        ("find_lead", (401, {"error": "t0ps3cret is wrong"}), "401: *** is wrong"),
        ("find_lead", (200, {"success": False, "error": "No such lead"}), "No such lead"),
        ("merge", (503, {}), "may have taken effect"),
    ],
)
def test_a_gateways_refusal_is_explained_after_one_try(gateway, name, reply, cause):
    gateway.replies.append(reply)
    with toolbox(gateways={"crm": gateway.settings}) as box:
        result = use(box, name)
    assert not result.ok and cause in result.text and len(gateway.seen) == 1


def test_a_name_that_is_taken_gets_its_providers_name_in_front(gateway):
    with toolbox([flaky("merge", 0)[0]], gateways={"crm": gateway.settings}) as box:
        assert list(box.inventory().tools) == ["merge", "find_lead", "crm_merge"]
