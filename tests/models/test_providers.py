"""Providers' own LangChain classes, against a server on loopback that is as strict as they are."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from langchain_core.messages import HumanMessage
from langchain_core.tools import StructuredTool

from tests.tools.boxes import agent_with
from ttgraph.context import Component, Scope
from ttgraph.models import open_model

ChatDeepSeek = pytest.importorskip("langchain_deepseek").ChatDeepSeek
ChatOpenAI = pytest.importorskip("langchain_openai").ChatOpenAI
HELLO = [HumanMessage("Hello")]


def said(content="Hi", finish="stop", **message):
    choice = {"role": "assistant", "content": content, **message}
    return 200, {"choices": [{"index": 0, "message": choice, "finish_reason": finish}]}


def refusal(message, code="invalid_request_error"):
    return 400, {"error": {"message": message, "code": code}}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.requests.append(body)
        status, answer = self.server.answer(body)
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"id": "1", "model": "m", **answer}).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.requests, running.answer = [], lambda _: said()
        for provider in ("OPENAI", "DEEPSEEK"):
            monkeypatch.setenv(f"{provider}_API_BASE", f"http://127.0.0.1:{running.server_port}")
            monkeypatch.setenv(f"{provider}_API_KEY", "unused")
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


def test_a_temperature_is_sent_only_to_a_model_that_takes_one(server, monkeypatch):
    open_model("openai:m").call(HELLO)
    monkeypatch.setattr(ChatOpenAI, "_resolve_model_profile", lambda _: {"temperature": False})
    open_model("openai:m").call(HELLO)
    assert [request.get("temperature") for request in server.requests] == [0, None]


def test_the_reply_limit_is_sent_unless_the_owner_set_one(server):
    for spec in ("openai:gpt-4o-mini", ChatOpenAI(model="m"), ChatOpenAI(model="m", max_tokens=7)):
        open_model(spec).call(HELLO, max_tokens=90)
    assert [request["max_completion_tokens"] for request in server.requests] == [90, 90, 7]


def test_a_model_whose_hidden_reasoning_takes_the_limit_is_given_more(server):
    server.answer = lambda body: said("", "length") if body["max_tokens"] < 900 else said()
    assert open_model(ChatDeepSeek(model="m")).call(HELLO).text == "Hi"


def test_a_prompt_past_the_real_window_is_fitted_again(server):
    too_long = refusal("The prompt is too long.", "context_length_exceeded")
    server.answer = lambda body: too_long if len(str(body["messages"])) > 4000 else said()
    notes = Component.passage("notes", " ".join(f"Sail {n} mends." for n in range(500)), about="x")
    assert Scope.root("openai:gpt-4o-mini").ask([notes, Component.task("Go.")]).text == "Hi"
    assert len(server.requests) > 1


def test_a_tool_round_keeps_its_reasoning_and_has_an_ascii_name(server):
    def answer(body):
        [name] = [tool["function"]["name"] for tool in body["tools"]]
        if not re.fullmatch(r"[\w-]+", name, re.ASCII):
            return refusal("Bad name.")
        if body["messages"][-1]["role"] != "tool":
            function = {"name": name, "arguments": '{"city": "成都"}'}
            call = {"id": "c", "type": "function", "function": function}
            return said("", "tool_calls", tool_calls=[call], reasoning_content="Look it up.")
        asked = body["messages"][-2]
        if (asked.get("reasoning_content"), asked["tool_calls"][0]["function"]["name"]) != (
            "Look it up.",
            name,
        ):
            return refusal("The reasoning is missing.")
        return said(body["messages"][-1]["content"])

    def weather(city: str) -> str:
        return f"{city}晴"

    server.answer = answer
    tool = StructuredTool.from_function(
        weather, name="查询天气", description="查询天气。", metadata={"read_only": True}
    )
    with agent_with(ChatDeepSeek(model="m", disable_streaming=True), [tool]) as agent:
        assert agent.ask("查询成都的天气").text == "成都晴"
