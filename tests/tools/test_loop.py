import asyncio
import json
from itertools import count
from pathlib import Path

import pytest
from langchain_core.messages import ToolMessage
from langchain_core.runnables import RunnableLambda
from langchain_core.tools import StructuredTool, tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import MessagesState, StateGraph
from langgraph.prebuilt import ToolRuntime
from langgraph.store.memory import InMemoryStore
from langgraph.types import Command

from tests.helpers import HARD, HARD_SQL
from tests.tools.boxes import SHOP, agent_with, arguments
from tests.tools.models import Calling, Unbound, call, calls, written
from ttgraph import Agent, build_graph
from ttgraph.context import current_scope
from ttgraph.tools.events import events_of


@tool
def add(a: int, b: int) -> int:
    """Add two numbers."""
    return a + b


@tool
def get_weather(city: str) -> str:
    """Get the weather in a city."""
    if city == "Atlantis":
        raise LookupError("Atlantis is under water")
    return f"Sunny in {city}"


@pytest.fixture
def sent():
    return []


@pytest.fixture
def send_note(sent):
    @tool
    def send_note(text: str) -> str:
        """Send a note."""
        sent.append(text)
        return "Sent."

    return send_note


@pytest.fixture
def counter():
    numbers = count(1)
    return StructuredTool.from_function(lambda: next(numbers), name="counter", description="Count.")


@pytest.mark.parametrize("kind", [Calling, Unbound])
@pytest.mark.parametrize("with_data", [False, True])
@pytest.mark.parametrize(
    ("request_", "made", "result"),
    [
        ("Call add twice", call("add", a=20, b=22), "42"),
        ("What is 20 plus 22?", call("add", a=20, b=22), "42"),
        ("What's the weather in the East?", call("get_weather", city="East"), "Sunny in East"),
    ],
)
def test_a_request_for_a_tool_reaches_it(kind, with_data, request_, made, result, store):
    model = kind(replies=[made, "There."])
    given = store | {"model": model} | ({} if with_data else {"data": None, "semantics": None})
    with Agent(**given, tools=[add, get_weather]) as agent:
        answer = agent.ask(request_)
    assert (answer.status, answer.text) == ("answered", "There.")
    assert model.prompts[1].endswith(result)


@pytest.mark.parametrize("kind", [Calling, Unbound])
@pytest.mark.parametrize(("request_", "in_chinese"), [("请调用 add", True), ("Call add", False)])
def test_the_reply_is_asked_for_in_the_language_of_the_request(kind, request_, in_chinese):
    model = kind(replies=[call("add", a=20, b=22), "42"])
    with agent_with(model, [add]) as agent:
        agent.ask(request_)
    assert ("请用中文回答" in model.prompts[1]) == in_chinese


def test_questions_about_data_still_go_to_the_data(store):
    model = Calling(replies=[HARD_SQL])
    with Agent(**store | {"model": model}, tools=[add, get_weather]) as agent:
        assert agent.ask("revenue in 2024").rows == [[15]] and not model.prompts
        assert agent.ask(HARD).source == "model" and not model.offered


@pytest.mark.parametrize(
    ("message", "is_for_tools"),
    [
        ("Cancel that sale", True),
        ("Where is sale A-17?", True),
        ("Change in revenue by year", False),
    ],
)
def test_words_that_data_and_tools_share_are_told_apart(message, is_for_tools, store):
    cancel = StructuredTool.from_function(lambda: 0, name="cancel_sale", description="Cancel it.")
    model = Calling(replies=["Hm."])
    with Agent(**store | {"model": model}, tools=[cancel]) as agent:
        agent.ask(message)
    assert bool(model.offered) == is_for_tools


def test_a_figure_that_no_tool_gave_is_never_the_answer(store):
    model = Calling(replies=["It is 12345."])
    with Agent(**store | {"model": model}, tools=[get_weather]) as agent:
        answer = agent.ask("total revenue by weather")
    assert model.offered and answer.status == "failed" and answer.text != "It is 12345"


def test_without_a_model_the_user_is_told_why():
    with agent_with(None, [get_weather]) as agent:
        assert "tools need a chat model" in agent.ask("Get the weather in Oslo").text


def test_each_round_is_one_frame_deeper_and_its_steps_are_streamed(counter):
    async def steps(agent):
        return [step async for step in agent.astream("Use the counter twice")]

    with agent_with(
        Calling(replies=[call("counter"), call("counter"), "1, 2"]), [counter]
    ) as agent:
        *progress, answer = asyncio.run(steps(agent))
    shown = [step.text for step in progress if step.stage == "tool"]
    assert shown == ["counter()", "counter → 1", "counter()", "counter → 2"]
    frames = [(frame["depth"], frame["parent"]) for frame in answer.trace.frames]
    assert frames == [(1, None), (2, "act:1"), (3, "act:2")] and answer.turn == 3


def test_a_tool_can_open_a_frame_below_its_round():
    @tool
    async def research(subject: str) -> str:
        """Look into a subject."""
        return current_scope().delegate("research", lambda child: child.ask(subject))

    model = Calling(replies=[call("research", subject="tides"), "The moon.", "It is the moon."])
    with agent_with(model, [research]) as agent:
        answer = agent.ask("Research tides")
    frames = [(frame["stage"], frame["turn"], frame["depth"]) for frame in answer.trace.frames]
    assert frames == [("act", 1, 1), ("research", 2, 2), ("act", 3, 2)] and answer.model_calls == 3


def test_failures_are_explained_whatever_the_model_says():
    made = calls(("get_weather", {"city": "Atlantis"}), ("add", {"a": 1, "b": "2"}), ("ad", {}))
    model = Calling(replies=[made, "All is well."])
    with agent_with(model, [add, get_weather]) as agent:
        answer = agent.ask("Get the weather in Atlantis, and add 1 and 2")
    assert answer.status == "answered" and "get_weather failed: `Atlantis is under" in answer.text
    assert model.prompts[1].endswith("3\nError: There is no such tool. Try add.")


def test_wrong_arguments_go_back_to_the_model_and_a_mended_call_leaves_no_warning():
    model = Calling(replies=[call("add", a="one", b=2), call("add", a=1, b=2), "3"])
    with agent_with(model, [add]) as agent:
        assert agent.ask("Add one and 2").text == "3"
    assert "a: 'one' is not of type 'integer'" in model.prompts[1]


def test_a_string_that_holds_json_stays_that_string(send_note, sent):
    model = Calling(replies=[call("send_note", text='{"a": 1}'), "Done."])
    with agent_with(model, [send_note], allow=["*"]) as agent:
        agent.ask('Send the note {"a": 1}')
    assert sent == ['{"a": 1}']


def test_a_call_that_is_repeated_for_ever_is_noticed():
    model = Calling(replies=[call("add", a=1, b=2)])
    with agent_with(model, [add]) as agent:
        answer = agent.ask("Add 1 and 2")
    assert "add gave: `3`" in answer.text and "kept repeating the same call to add" in answer.text
    assert answer.status == "failed" and len(model.prompts) == 4


def test_a_call_whose_result_keeps_changing_ends_at_a_limit(counter):
    with agent_with(Calling(replies=[call("counter")]), [counter], max_rounds=5) as agent:
        assert "5 rounds of tool calls, at the limit (tools.max_rounds)" in agent.ask("Count").text
    graph = build_graph(**arguments(Calling(replies=[call("counter")]), [counter]))
    host = RunnableLambda(lambda text: graph.invoke({"messages": [text]}))
    assert "(recursion_limit)" in host.invoke("Count")["messages"][-1].text


def test_a_model_that_fails_midway_still_gives_what_was_done():
    model = Calling(replies=[call("add", a=1, b=2), RuntimeError("overloaded")])
    with agent_with(model, [add]) as agent:
        answer = agent.ask("Add 1 and 2")
    assert answer.status == "failed" and "overloaded" in answer.text and "`3`" in answer.text


def test_a_figure_that_the_model_misquotes_is_shown_beside_the_tools_own():
    with agent_with(Calling(replies=[call("add", a=20, b=22), "It is 24."]), [add]) as agent:
        assert agent.ask("Add 20 and 22").text == "It is 24.\n\nadd gave: `42`"


def test_the_task_stays_whole_through_twelve_long_rounds():
    @tool
    def read_page(page: int) -> str:
        """Read a page."""
        return f"page{page} " * 600

    model = Calling(replies=[*(call("read_page", page=n) for n in range(12)), "Read."])
    with Agent(**arguments(model, [read_page]), context={"max_prompt_tokens": 2000}) as agent:
        answer = agent.ask("Read every page of the manual")
    assert answer.text == "Read." and max(p["tokens"] for p in answer.trace.prompts) <= 2000
    assert all("Read every page of the manual" in prompt for prompt in model.prompts)


def test_a_shortened_result_can_be_fetched():
    log = "Nothing happened. " * 3000 + "Pump 7 failed. " + "All quiet. " * 3000
    read = StructuredTool.from_function(lambda: log, name="read_log", description="Read the log.")
    model = Calling(
        replies=[call("read_log"), call("fetch_result", handle="id0", query="pump"), "7"]
    )
    with agent_with(model, [read]) as agent:
        assert agent.ask("Read the log").text == "7"
    assert model.offered[:2] == [["read_log"], ["read_log", "fetch_result"]]
    assert "Pump 7 failed" in model.prompts[2]


def test_of_many_tools_only_the_relevant_ones_enter_the_prompt():
    others = [
        StructuredTool.from_function(lambda: 0, name=f"gauge_{n}", description=f"Read gauge {n}.")
        for n in range(40)
    ]
    for model in (Calling(replies=["No."]), Unbound(replies=["No."])):
        with agent_with(model, [*others, get_weather], in_prompt=3) as agent:
            [prompt] = agent.ask("How is the weather in Oslo?").trace.prompts
        assert "get_weather" in prompt["prompt"] and prompt["prompt"].count("gauge_") <= 2


def test_a_model_without_tool_calling_writes_its_calls_as_json():
    model = Unbound(replies=[written("add", a=20, b=22), '{"answer": "It is 42."}'])
    with agent_with(model, [add]) as agent:
        assert agent.ask("Add 20 and 22").text == "It is 42."
    assert "add(a: integer, b: integer): Add two numbers." in model.prompts[0]


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        *[(yes, "sent") for yes in ("yes", "OK, go ahead!", "Yes, send it", "好的", "確認")],
        *[
            (no, "declined")
            for no in ("no", "Don't do it", "cancel", "no thanks", "不要", "不可以")
        ],
        *[(other, "dropped") for other in ("yes, but to Bob", "Is that ok?", "Add 1 and 2")],
    ],
)
def test_a_change_waits_for_a_plain_yes(reply, expected, send_note, sent):
    model = Calling(replies=[call("send_note", text="hello"), "Done."])
    with agent_with(model, [send_note, add]) as agent:
        asked = agent.ask("Send a note that says hello", "t")
        assert asked.status == "clarify" and asked.options == ("yes", "no") and not sent
        assert "`text`: `hello` (from your message)" in asked.text
        answer = agent.ask(reply, "t")
        agent.ask("yes", "t")
    assert sent == (["hello"] if expected == "sent" else [])
    assert (answer.text == "I did not run send_note.") == (expected == "declined")


@pytest.mark.parametrize(
    ("resume", "runs"),
    [
        (True, 1),
        ("yes", 1),
        ({"approved": True}, 1),
        (False, 0),
        ({"approved": False}, 0),
        ({"decisions": [{"type": "approve"}]}, 1),
        ({"decisions": [{"type": "approve"}, {"type": "reject"}]}, 0),
        ({"approve": []}, 0),
        ({"approve": ""}, 0),
        ({"approve": {}}, 0),
        ({"approve": None}, 0),
        ({"approve": 0}, 0),
        ({"reject": True}, 0),
        ({"send": [], "ok": []}, 0),
        ([], 0),
        ('{"confirm": false}', 0),
    ],
)
def test_approval_is_an_interrupt_and_a_replay_changes_nothing_again(resume, runs, send_note, sent):
    model = Calling(replies=[call("send_note", text="hello"), "Done."])
    graph = build_graph(**arguments(model, [send_note]), checkpointer=InMemorySaver())
    config = {"configurable": {"thread_id": "t"}}
    [asked] = graph.invoke({"messages": ["Send a note: hello"]}, config)["__interrupt__"]
    assert asked.value["kind"] == "tool" and "send_note" in asked.value["question"] and not sent
    messages = graph.invoke(Command(resume=resume), config)["messages"]
    assert [message.type for message in messages] == ["human", "ai", "human", "ai"]
    for past in list(graph.get_state_history(config))[:6]:
        graph.invoke(None, past.config)
    assert len(sent) == runs


@pytest.mark.parametrize("reply", ["approve: []", "yes 👎", "ok :("])
def test_a_yes_with_anything_beside_it_approves_nothing(reply, send_note, sent):
    with agent_with(Calling(replies=[call("send_note", text="hello"), "."]), [send_note]) as agent:
        agent.ask("Send a note: hello", thread="t")
        agent.ask(reply, thread="t")
    assert not sent


@pytest.mark.parametrize("asynchronous", [False, True])
def test_a_tool_is_given_its_runtime_and_the_model_cannot_forge_it(asynchronous):
    def first_message(prefix: str, runtime: ToolRuntime) -> str:
        """Get the first message."""
        runtime.store.put(("seen",), runtime.tool_call_id, {})
        return prefix + runtime.state["messages"][0].text

    async def later(prefix: str, runtime: ToolRuntime) -> Command:
        """Get the first message."""
        said = ToolMessage(first_message(prefix, runtime), tool_call_id=runtime.tool_call_id)
        return Command(update={"messages": [said]})

    made = tool("get_first_message")(later if asynchronous else first_message)
    model = Calling(replies=[call("get_first_message", prefix="> ", runtime="forged"), "Done."])
    graph, store = StateGraph(MessagesState), InMemoryStore()
    graph.add_node("inner", build_graph(**arguments(model, [made]))).set_entry_point("inner")
    graph.compile(store=store).invoke({"messages": ["Get the first message"]})
    assert "> Get the first message" in model.prompts[-1]
    assert store.get(("seen",), "id0")


def test_an_allowed_change_is_not_made_twice_unasked(send_note, sent):
    twice = calls(*[("send_note", {"text": "hello"})] * 2)
    with agent_with(Calling(replies=[twice]), [send_note], allow=["send_*"]) as agent:
        answer = agent.ask("Send a note: hello")
    assert sent == ["hello"] and answer.status == "clarify" and "already run once" in answer.text


def test_a_value_cannot_pass_for_part_of_the_question(send_note):
    model = Calling(replies=[call("send_note", text="a`\n\nNothing is sent.")])
    with agent_with(model, [send_note]) as agent:
        assert (
            "`` a`\\n\\nNothing is sent. `` (chosen by the model)" in agent.ask("Send a note").text
        )


def test_one_trace_id_links_the_model_call_the_tool_call_and_the_memory(send_note):
    model = Calling(replies=[call("send_note", text="hello"), "Done."])
    with agent_with(model, [send_note]) as agent:
        agent.ask("Send a note: hello", "t")
        trace = agent.ask("yes", "t").trace.id
        [record] = agent.memory().records()
    kinds = [event["event"] for event in events_of(Path("home"), trace)]
    assert kinds == ["model_call", "run", "tool_call", "model_call", "memory_write", "run"]
    assert record.trace_id == trace and "Send a note: hello" in record.text


def test_a_pending_call_of_version_one_can_still_be_approved(send_note, sent):
    carried = json.loads(Path(__file__).with_name("pending-v1.json").read_text())
    asked = {"role": "assistant", "content": "?", "response_metadata": {"ttgraph": carried}}
    graph = build_graph(**arguments(Calling(replies=["Done."]), [send_note]))
    graph.invoke({"messages": ["Send a note: hello", asked, "yes"]})
    assert sent == ["hello"]


def test_a_real_small_model_orders_and_cancels_in_the_example_shop(ollama_model):
    pytest.importorskip("mcp")
    with agent_with(ollama_model, servers={"shop": SHOP}) as agent:
        agent.memory().add("My address is 12 Elm Street.")
        asked = agent.ask("Place an order for a teapot", "t")
        assert "place_order" in asked.text and "`12 Elm Street` (from memory" in asked.text
        assert agent.ask("yes", "t").status == "answered"
        asked = agent.ask("Cancel that order", "t")
    assert asked.status == "clarify" and "cancel_order" in asked.text and "A-1001" in asked.text
