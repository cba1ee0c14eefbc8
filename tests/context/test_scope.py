import asyncio
import json
import logging
from concurrent.futures import ThreadPoolExecutor

import pytest
from langchain_core.messages import AIMessage, HumanMessage
from langchain_core.tools import tool
from langgraph.graph import START, MessagesState, StateGraph

from tests.context.chats import (
    Scripted,
    ScriptedWithTools,
    assert_paired,
    chat,
    filler,
    text_of,
    tool_round,
    tool_schema,
)
from ttgraph.context import (
    Component,
    ContextSettings,
    Frame,
    Priority,
    Scope,
    Shared,
    check_limits,
    current_scope,
    explain,
)
from ttgraph.context.rounds import FETCH_SCHEMA
from ttgraph.errors import BudgetError, InputError, ModelError, ModelUnavailable
from ttgraph.models.chat import open_model
from ttgraph.models.tokens import estimate
from ttgraph.settings.llm import LlmSettings

TASK = Component.task("Name the busiest harbour.")


def scope_of(model=None, *, window=4096, shared=None, rules=None, frame=None, **options):
    opened = open_model(model or Scripted(), LlmSettings(window=window))
    at = Frame(**{"id": "f", "stage": "sql", "turn": 7, "depth": 1, **(frame or {})})
    return Scope(at, opened, ContextSettings(**(rules or {})), shared, **options)


def fates(prompt):
    return {part.name: part.fate for part in prompt.components}


def test_optional_text_goes_before_a_large_critical_part_is_touched():
    rules = Component.instructions(filler(200))
    debug = Component("debug", Priority.OPTIONAL, filler(60, "debug"))
    prompt = scope_of(budget=estimate(rules.text) + 60).assemble([debug, rules, TASK])
    assert fates(prompt) == {"debug": "dropped", "instructions": "whole", "task": "whole"}
    assert text_of(prompt.messages) == f"{rules.text}\n{TASK.text}"


def test_a_critical_part_that_does_not_fit_is_refused_with_the_figures_and_recorded():
    model = Scripted()
    scope = scope_of(model, window=1024)
    with pytest.raises(BudgetError, match=r"takes 6,7\d\d tokens \(task 6,7\d\d\).*may have 768"):
        scope.ask("The code word is heron. " + "海港起重机" * 600)
    assert not model.prompts
    assert [(record.sent, bool(record.error)) for record in scope.records] == [(False, True)]


@pytest.mark.parametrize("kind", [Scripted, ScriptedWithTools])
def test_tool_schemas_beside_a_long_message_are_cut_before_anything_is_sent(kind):
    tools = [tool_schema(f"tool{i}", 40) for i in range(4)]
    assert estimate(json.dumps(tools)) > 1500
    scope, message = scope_of(kind(), window=2048), "ship " * 900
    scope.ask(message, tools=tools)
    record = scope.records[0]
    assert record.tokens <= 2048 - 512
    assert message in record.prompt
    assert fates(record)["tools"] == "shrunk"
    assert all(f"Does tool{i}." in record.prompt for i in range(4))
    assert '"properties": {"description": {"type": "string"}}' in record.prompt


def test_the_tools_furthest_from_the_task_go_first_and_the_last_one_never():
    tools = [FETCH_SCHEMA, *map(tool_schema, ["weather", "harbour", "stocks", "recipes"])]
    kept = scope_of(ScriptedWithTools(), budget=260).assemble([TASK], tools=tools).tools
    assert [tool["function"]["name"] for tool in kept] == ["fetch_result", "harbour"]
    with pytest.raises(BudgetError, match="The tools"):
        scope_of(ScriptedWithTools(), budget=40).assemble([TASK], tools=tools)


def test_rounds_are_native_where_the_model_calls_tools_and_plain_text_elsewhere():
    rounds, tools = tool_round("c", "Rotterdam"), [tool_schema("lookup")]
    native = scope_of(ScriptedWithTools()).assemble([TASK], tools=tools, rounds=rounds)
    plain = scope_of().assemble([TASK], tools=tools, rounds=rounds)
    assert (native.messages[1:], native.tools) == (rounds, tools)
    assert [message.type for message in plain.messages] == ["system", "human", "ai", "human"]
    assert not plain.tools
    assert "Does lookup." in plain.messages[0].text


def test_the_latest_exchange_stays_beside_a_result_that_is_over_the_budget():
    scope = scope_of(ScriptedWithTools(), shared=Shared(chat(9, size=8)), budget=900)
    prompt = scope.assemble([TASK], tools=[tool_schema("t")], rounds=tool_round("c", filler(5000)))
    assert prompt.messages[:2] == chat(9, size=8)[-2:]
    assert_paired(prompt.messages)


@pytest.mark.parametrize(
    ("depth", "hints", "least", "most"),
    [
        (3, {}, 6, 10),
        (3, {"history": "high"}, 10, 15),
        (4, {}, 2, 3),
        (4, {"history": "HIGH"}, 2, 3),
    ],
)
def test_depth_and_hints_cap_the_history(depth, hints, least, most):
    for length in range(20, 28):
        scope = scope_of(shared=Shared(chat(length, 2)), frame={"depth": depth, "hints": hints})
        messages = scope.assemble([TASK]).messages
        assert least <= sum(message in scope.shared.history for message in messages) <= most


def test_a_deep_frame_has_short_guidance_and_low_examples_unless_hinted():
    parts = [
        Component.guidance("Long advice.", "Brief.", by_task_type={"trend": "Order by time."}),
        Component.examples(["one", "two", "three"]),
        TASK,
    ]

    def seen(**frame):
        prompt = scope_of(frame=frame).assemble(parts)
        return text_of(prompt.messages[:-1]), prompt.components[1].priority

    assert seen(depth=3) == ("Long advice.", "MEDIUM")
    assert seen(depth=3, task_type="trend") == ("Long advice.\nOrder by time.", "MEDIUM")
    assert seen(depth=4) == ("Brief.", "LOW")
    assert seen(depth=4, hints={"examples": "HIGH", "task": "LOW"}) == ("Brief.", "HIGH")
    with pytest.raises(InputError, match="not a priority"):
        seen(hints={"examples": "URGENT"})


@pytest.mark.parametrize(("complexity", "number"), [("low", 1), ("medium", 2), ("high", 4)])
def test_complexity_sets_the_number_of_examples(complexity, number):
    prompt = scope_of(frame={"complexity": complexity}).assemble([Component.examples(["Q?"] * 9)])
    assert prompt.text.count("Q?") == number


def test_a_result_shrinks_to_its_head_and_totals_and_says_so():
    rows = [[f"port {i}", i + 0.1] for i in range(50)]
    result = Component.result(["port", "tons"], rows, row_count=2240, totals={"tons": 0.1 + 0.2})
    text = scope_of(budget=70).assemble([result, TASK]).text
    assert "port | tons\nport 0 | 0.1\n" in text
    assert "of 2,240 rows shown)\nTotals: tons 0.3\n" in text


def test_history_and_memories_share_their_budget():
    memories = "\n".join(f"- {filler(8, f'm{i}x')}" for i in range(40))
    prompt = scope_of(shared=Shared(chat(40, size=8), memories, budget=500)).assemble([TASK])
    sizes = {part.name: part.tokens for part in prompt.components}
    assert min(sizes["history"], sizes["memories"]) > 100
    assert sizes["history"] + sizes["memories"] <= 500


def test_siblings_begin_alike_and_no_counter_or_secret_is_in_the_prompt():
    shared = Shared(chat(30), values={"url": "postgresql://ann:hunter2@db/shop"}, budget=900)
    first, second = (
        scope_of(shared=shared, frame={"turn": turn}).assemble(
            [Component.task(words), Component.instructions("Write SQL.")]
        )
        for turn, words in ((1, "Ships?"), (30, "Cranes, and " + filler(90)))
    )
    assert first.messages[:-1] == second.messages[:-1]
    assert "hunter2" not in first.text


def test_a_child_has_its_own_budget_and_hands_back_only_its_folded_result():
    model = Scripted(
        answer=lambda _: f"{filler(500)} The busiest harbour is Shanghai. {filler(500)}"
    )
    scope = scope_of(model, shared=Shared(chat(20)))

    def work(child):
        child.ask("A first attempt.")
        return child.ask("Research the harbours.")

    folded = scope.delegate("research", work, budget=150, about="busiest harbour")
    assert "Shanghai" in folded
    assert estimate(folded) <= 200
    assert [(f.stage, f.turn, f.depth, f.parent) for f in scope.frames] == [("research", 8, 2, "f")]
    assert all(record.tokens <= 150 for record in scope.records)
    later = scope.assemble([TASK]).text
    assert "Shanghai" in later
    assert "first attempt" not in later
    assert "Shanghai" not in scope.child("sibling").assemble([TASK]).text
    assert "Shanghai" in scope.child("next", depends_on=["research"]).assemble([TASK]).text


def test_a_tool_opens_a_child_of_the_frame_that_runs_it():
    @tool
    def research(subject: str) -> str:
        """Research a subject."""
        return current_scope().delegate("research", lambda child: child.ask(subject), 200)

    scope = scope_of()
    with scope.active():
        assert research.invoke({"subject": "harbours"}) == "Done."
    assert [record.depth for record in scope.records] == [2]
    with pytest.raises(InputError, match="No frame is open"):
        current_scope()


def test_parallel_children_start_level_and_each_has_its_own_turn():
    scope = scope_of()
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda i: scope.child("part").ask(f"Part {i}"), range(40)))
    assert sorted(record.turn for record in scope.records) == list(range(8, 48))
    assert {frame.depth for frame in scope.frames} == {2}


@pytest.mark.parametrize("limit", ["max_depth", "max_turns", "max_run_tokens"])
def test_endless_recursion_ends_at_a_limit_that_names_its_setting(limit):
    def again(scope):
        scope.ask("Go on.")
        return scope.delegate("again", again)

    with pytest.raises(BudgetError, match=rf"its limit is 25\. .*context\.{limit}\."):
        again(scope_of(rules={limit: 25}))
    check_limits(ContextSettings(**{limit: 25}), depth=25, turns=25, tokens=25)


def test_a_failed_call_is_recorded_and_no_model_is_a_clear_error():
    scope = scope_of(Scripted(answer=lambda _: 1 / 0))
    with pytest.raises(ModelError, match="division by zero"):
        scope.ask([TASK])
    assert scope.records[0].sent
    assert "division by zero" in scope.records[0].error
    with pytest.raises(ModelUnavailable):
        Scope.root().ask([TASK])


def test_a_journal_spares_a_repeated_call():
    class Kept(dict):
        put = dict.__setitem__

    model, journal = Scripted(), Kept()
    scopes = [scope_of(model, journal=journal) for _ in range(2)]
    assert [scope.child("c").ask([TASK]).text for scope in scopes] == ["Done.", "Done."]
    assert [scope.records[0].sent for scope in scopes] == [True, False]
    assert len(model.prompts) == 1


def test_a_schema_is_asked_for_in_words_where_the_server_cannot_enforce_it():
    model = Scripted(answer=lambda _: 'Sure:\n```json\n{"port": "Busan"}\n```')
    assert scope_of(model).ask([TASK], schema={"type": "object"}).json() == {"port": "Busan"}
    assert '{"type": "object"}' in text_of(model.prompts[0])


def test_only_the_reply_for_the_user_reaches_a_hosts_message_stream():
    def node(state):
        scope = scope_of(Scripted(answer=lambda messages: messages[-1].text.upper()))
        scope.ask("inner")
        reply = scope.ask("outer", stream=True)
        return {"messages": [AIMessage(reply.text, id=reply.message_id)]}

    graph = StateGraph(MessagesState).add_node("node", node).add_edge(START, "node").compile()
    stream = graph.stream({"messages": [HumanMessage("Hi")]}, stream_mode="messages")
    assert [message.text for message, _ in stream] == ["OUTER"]


def test_explain_shows_the_tree_each_fate_and_the_prompt():
    scope = scope_of()
    scope.child("repair", 60).ask([Component("debug", Priority.OPTIONAL, filler(90)), TASK])
    assert explain([scope.frame, *scope.frames], scope.records).splitlines() == [
        "Frames",
        "  sql (turn 7, depth 1)",
        "    repair (turn 8, depth 2, prompt 1: 19 tokens)",
        "",
        "Prompt 1 (repair, turn 8, depth 2): 19 of 60 tokens, estimated, sent",
        "  debug  OPTIONAL       0  dropped",
        "  task   CRITICAL       9  whole",
        "  | [human]",
        "  | Name the busiest harbour.",
    ]


def test_each_assembly_is_logged_and_a_large_one_warns(caplog):
    with caplog.at_level(logging.DEBUG, "ttgraph.context"):
        scope_of(rules={"warn_tokens": 10}).assemble([TASK])
    assembled, text, large = (json.loads(record.message) for record in caplog.records)
    assert (assembled["turn"], assembled["depth"], assembled["tokens"]) == (7, 1, 19)
    assert assembled["components"][0]["fate"] == "whole"
    assert TASK.text in text["prompt"]
    assert (large["event"], large["level"]) == ("prompt_large", "warning")


def test_an_async_child_gives_its_result():
    async def work(child):
        await asyncio.sleep(0)
        return current_scope().frame.stage

    async def inside_a_loop(root):
        return root.delegate("b", work), await root.adelegate("c", work)

    root = Scope.root()
    assert (root.delegate("a", work), *asyncio.run(inside_a_loop(root))) == ("a", "b", "c")


def test_a_deep_frame_gets_the_nearest_results_and_less_memory():
    results = {f"level {n}": f"Finding number {n}. " * 12 for n in range(8)}
    memories = "\n".join(f"- Memory number {n} is about this long." for n in range(30))
    shared = Shared(memories=memories, results=results, budget=1000)
    shallow, deep = (
        Scope(Frame("f", "s", 1, depth), None, ContextSettings(), shared).assemble("Sum up.")
        for depth in (3, 4)
    )
    assert "level 0" in shallow.text and "Memory number 29" in shallow.text
    assert "level 7" in deep.text and "Memory number 0" in deep.text
    assert deep.tokens < shallow.tokens / 2
    about = Scope(Frame("f", "s", 1, 4), None, ContextSettings(), shared).assemble("And level 2?")
    assert "level 2: Finding" in about.text and "level 7: Finding" in about.text
