"""Against a scripted server, for what a real Ollama does only rarely or with other models."""

import asyncio
import json
import os
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from langchain_core.messages import HumanMessage

from tests.models.templates import TOOL
from ttgraph import Agent, Settings, build_graph
from ttgraph.context import Component, Scope
from ttgraph.errors import InputError, ModelError, ModelUnavailable
from ttgraph.models import ReplyCutOff
from ttgraph.models.chat import find_local_model, open_model
from ttgraph.models.ollama_server import OllamaServer
from ttgraph.models.vocabulary import load_vocabulary
from ttgraph.settings.llm import LlmSettings

HELLO = [HumanMessage("Hello")]


def piece(text="Hi", *, done=True, **message):
    said = {"role": "assistant", "content": text, **message}
    return {"model": "m", "message": said, "done": done, "done_reason": "stop"}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send(200, [{"models": self.server.models}])

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        if self.path == "/api/show":
            abilities = ["embedding"] if "embed" in body["model"] else self.server.abilities
            info = {
                "general.architecture": "x",
                "x.context_length": 9000,
                "tokenizer.ggml.model": "llama",
            }
            shown = {"capabilities": abilities, "model_info": info, "parameters": "num_ctx 2048"}
            self.send(200, [shown | self.server.shown])
        elif self.path == "/api/embed":
            self.send(200, [{"embeddings": [[1.0, len(text)] for text in body["input"]]}])
        elif "_debug_render_only" in body:
            self.send(
                200, [piece() | {"_debug_info": {"rendered_template": self.server.lay_out(body)}}]
            )
        else:
            self.server.chats.append(body)
            self.send(*self.server.answer(body))

    def send(self, status, pieces):
        self.send_response(status)
        self.end_headers()
        with suppress(OSError):
            for item in pieces:
                self.wfile.write(json.dumps(item).encode() + b"\n")

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.models, running.chats, running.abilities = [], [], ["completion"]
        running.shown, running.lay_out = {}, lambda _: None
        running.answer = lambda _: (200, [piece()])
        monkeypatch.setenv("OLLAMA_HOST", f"127.0.0.1:{running.server_port}")
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


def test_every_request_forbids_cutting_and_sets_the_window(server):
    from langchain_ollama import ChatOllama

    given = ChatOllama(model="m", top_k=3, num_ctx=512)
    for spec in ("m", given):
        open_model(spec).call(HELLO, max_tokens=9)
    assert [(chat["truncate"], chat["options"]) for chat in server.chats] == [
        (False, {"num_ctx": 2048, "num_predict": 9, "repeat_penalty": 1.0, "temperature": 0.0}),
        (False, {"num_ctx": 512, "num_predict": 9, "top_k": 3}),
    ]
    assert given.num_predict is None


def test_a_reply_that_trickles_ends_at_the_total_timeout_and_the_server_is_let_go(server):
    hung_up = threading.Event()

    def trickle():
        try:
            while True:
                yield piece(done=False)
                time.sleep(0.02)
        finally:
            hung_up.set()

    server.answer = lambda _: (200, trickle())
    with pytest.raises(ModelError, match=r"did not finish its reply in 1 seconds"):
        open_model("m", LlmSettings(timeout=1)).call(HELLO)
    assert hung_up.wait(30)


def test_a_reply_that_stops_without_its_end_is_an_error(server):
    server.answer = lambda _: (200, [piece("SELECT 1", done=False)])
    with pytest.raises(ModelError, match="broke off"):
        open_model("m").call(HELLO)


def test_calls_to_one_server_take_turns(server):
    busy, overlaps = threading.Lock(), []

    def answer(_):
        overlaps.append(busy.locked())
        with busy:
            time.sleep(0.03)
        return 200, [piece()]

    server.answer = answer
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda model: model.call(HELLO), [open_model("m"), open_model("n")] * 2))
    assert overlaps == [False] * 4


def test_a_prompt_that_the_server_finds_too_long_is_fitted_again(server):
    def answer(body):
        if len(body["messages"][0]["content"]) > 3000:
            return 400, [{"error": "the input length exceeds the context length"}]
        return 200, [piece()]

    server.answer = answer
    scope = Scope.root("m")
    assert (
        scope.ask(
            [Component.passage("notes", "Sails mend. " * 3000, about="x"), Component.task("Go.")]
        ).text
        == "Hi"
    )
    assert [record.sent for record in scope.records][-2:] == [False, True]
    assert not scope.model.exact


def test_thinking_is_off_unless_asked_for_and_then_has_room_of_its_own(server):
    server.abilities = ["completion", "thinking"]
    server.answer = lambda _: (200, [piece("Four.", thinking="Two and two...")])
    for think in (False, True):
        assert open_model("m", LlmSettings(think=think)).call(HELLO, max_tokens=10).text == "Four."
    assert [(c["think"], c["options"]["num_predict"]) for c in server.chats] == [
        (False, 10),
        (True, 522),
    ]


def always_thinking(body):
    """As qwen3:4b does: its template opens the block, and only `think` sets the thinking apart."""
    if body["options"]["num_predict"] < 1200:
        text = "" if body["think"] else "Let me see"
        return 200, [piece(text) | {"done_reason": "length"}]
    if body["think"]:
        return 200, [piece("", thinking="Let me see", done=False), piece("Four.")]
    return 200, [piece("Let me see", done=False), piece("</think>Four.")]


@pytest.mark.parametrize("shows_prompts", [True, False])
def test_a_model_that_always_thinks_is_found_given_room_and_not_streamed_thinking(
    server, shows_prompts
):
    server.abilities, server.answer = ["completion", "thinking"], always_thinking
    server.lay_out = lambda _: "assistant\n<think>\n" if shows_prompts else None
    graph = build_graph(model="m", settings=Settings(memory={"embedder": "none"}))
    for _ in range(2):
        streamed = graph.stream({"messages": ["Hello there"]}, stream_mode="messages")
        assert "".join(message.text for message, _ in streamed) == "Four."
    assert [chat["think"] for chat in server.chats] == [False] * (not shows_prompts) + [True] * 2


def test_thinking_that_outlasts_the_window_is_no_lasting_failure(server):
    server.abilities, server.answer = ["completion", "thinking"], always_thinking
    with pytest.raises(ModelError, match=r"still thinking.*llm\.window") as caught:
        open_model("m", LlmSettings(window=1024)).call(HELLO)
    assert not isinstance(caught.value, ReplyCutOff)


def test_a_long_answer_of_a_model_whose_thinking_is_really_off_is_not_tried_again(server):
    server.abilities, server.answer = ["completion", "thinking"], always_thinking
    server.lay_out = lambda body: "assistant\n" + "<think></think>" * (not body["think"])
    with pytest.raises(ReplyCutOff):
        open_model("m").call(HELLO)
    assert len(server.chats) == 1


def test_a_model_that_takes_levels_is_sent_one(server):
    server.abilities = ["completion", "thinking"]
    server.shown = {"model_info": {"general.architecture": "gptoss"}}
    for think in (False, True, "high"):
        open_model("m", LlmSettings(think=think)).call(HELLO)
    assert [chat["think"] for chat in server.chats] == ["low", "medium", "high"]
    assert server.chats[0]["options"]["num_predict"] > 1024


def test_the_count_of_the_second_request_under_a_schema_is_not_learnt(server):
    server.abilities = ["completion", "thinking"]
    server.answer = lambda _: (200, [piece("{}") | {"prompt_eval_count": 949, "eval_count": 2}])
    model = open_model("m", LlmSettings(think=True))
    before = model.count(HELLO)
    model.call(HELLO, schema={"type": "object"})
    assert model.count(HELLO) == before


def test_a_window_printed_with_an_exponent_is_read_whole(server):
    server.shown = {"parameters": "num_ctx                        1.024e+06", "model_info": {}}
    assert open_model("m").window == 1_024_000


@pytest.mark.parametrize(("name", "shown"), [("m", {"remote_host": "elsewhere"}), ("m:cloud", {})])
def test_a_cloud_model_is_told_the_schema_in_its_prompt(server, name, shown):
    server.shown = shown
    Scope.root(name).ask("Go.", schema={"type": "boolean"})
    assert '{"type": "boolean"}' in server.chats[0]["messages"][-1]["content"]


def test_an_embedder_is_looked_for_at_the_host_in_the_settings(server, monkeypatch, tmp_path):
    host = os.environ["OLLAMA_HOST"]
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        monkeypatch.setenv("OLLAMA_HOST", f"127.0.0.1:{unused.getsockname()[1]}")
        given = {"llm": {"host": host}, "memory": {"embedder": "ollama:embed"}}
        with Agent(model=None, home=tmp_path, **given) as agent:
            agent.memory("ana").add("Tea")
            assert agent.memory("ana").recall("Tea")[0].parts["similarity"] > 0.9


def test_native_tool_calls_come_back(server):
    server.abilities = ["completion", "tools"]
    call = {"function": {"name": "stock", "arguments": {"item": "tea"}}}
    server.answer = lambda _: (200, [piece("", tool_calls=[call])])
    (made,) = Scope.root("m").ask("How much tea?", tools=[TOOL]).tool_calls
    assert (made["name"], made["args"]) == ("stock", {"item": "tea"})
    assert server.chats[0]["tools"][0]["function"]["name"] == "stock"


def test_the_model_found_is_a_chat_model_on_the_servers_own_machine(server):
    assert find_local_model() is None
    server.models = [
        {"name": "old:latest", "modified_at": "2024"},
        {"name": "chat:latest", "modified_at": "2025"},
        {"name": "embed:latest", "modified_at": "2026"},
        {"name": "big:cloud", "modified_at": "2027", "remote_host": "elsewhere"},
    ]
    assert find_local_model() == "chat"
    with pytest.raises(ModelUnavailable, match="not a chat model"):
        open_model("embed").check()


def test_a_stopped_server_is_one_line_with_the_fix_and_no_password():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        settings = LlmSettings(host=f"http://ann:hunter2@127.0.0.1:{unused.getsockname()[1]}")
        assert find_local_model(settings) is None
        with pytest.raises(ModelUnavailable, match="Start it with `ollama serve`") as caught:
            open_model("m", settings).call(HELLO)
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize(
    ("host", "url"),
    [
        ("", "http://127.0.0.1:11434"),
        ("box", "http://box:11434"),
        (":8080", "http://127.0.0.1:8080"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        ("[::]:9", "http://[::1]:9"),
        ("[::1]:9", "http://[::1]:9"),
        ("https://box/ollama/", "https://box:443/ollama"),
    ],
)
def test_an_address_is_read_as_ollama_reads_it(monkeypatch, host, url):
    monkeypatch.setenv("OLLAMA_HOST", host)
    assert OllamaServer(None).url == url


def test_an_address_that_cannot_be_read_is_an_input_error():
    with pytest.raises(InputError, match="host:port"):
        OllamaServer("box:eleven")


def test_a_stored_tokenizer_of_the_first_format_opens_without_the_server():
    vocabulary = load_vocabulary("sample-v1", Path(__file__).parent, lambda: pytest.fail("asked"))
    assert [vocabulary.count(text) for text in ("ab", "ab ab<|end|>", "ba")] == [1, 4, 2]


def test_the_middleware_forbids_cutting_in_an_asynchronous_agent_and_lets_it_think(server):
    from langchain_ollama import ChatOllama

    from ttgraph.context import TTContextMiddleware

    server.abilities = ["completion", "thinking"]
    create_agent = pytest.importorskip("langchain.agents").create_agent
    agent = create_agent(ChatOllama(model="m"), middleware=[TTContextMiddleware()])
    assert asyncio.run(agent.ainvoke({"messages": HELLO}))["messages"][-1].text == "Hi"
    (chat,) = server.chats
    assert (chat["truncate"], chat["options"], chat.get("think")) == (
        False,
        {"num_ctx": 2048},
        None,
    )
