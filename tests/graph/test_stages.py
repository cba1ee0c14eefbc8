import asyncio
from pathlib import Path

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command, interrupt

from tests.helpers import HARD, HARD_SQL, Scripted, write
from ttgraph import Agent, InputError, Stage, StageAdapter, build_graph

THREAD = {"configurable": {"thread_id": "t"}}


def doubled(work):
    history = work.ask(f"{work.request} by region")
    if history.status != "answered":
        return history
    return ["Region", "Doubled"], [[region, 2 * amount] for region, amount in history.rows]


def countdown(work):
    left = int(work.request)
    return work.ask(f"countdown: {left - 1}" if left else "revenue")


DOUBLE = Stage("double", doubled, examples=["double revenue", "销售额翻倍"])
COUNTDOWN = Stage("countdown", countdown)


def tree(result):
    frames = result.trace.frames
    depths = {frame["id"]: frame["depth"] for frame in frames}
    assert all(f["depth"] == depths.get(f["parent"], 0) + 1 for f in frames)
    assert sorted(f["turn"] for f in frames) == list(range(1, result.turn + 1))
    return [(frame["stage"], frame["depth"]) for frame in frames]


@pytest.mark.parametrize(
    "message",
    [
        "double: revenue",
        "Double：revenue",
        "double revenue",
        "please double our revenue",
        "Double revenue please",
    ],
)
def test_a_message_reaches_a_stage_by_its_name_or_its_examples(store, message):
    with Agent(**store, stages=[DOUBLE]) as agent:
        answer = agent.ask(message)
    assert (answer.columns, answer.rows) == (["Region", "Doubled"], [["West", 741], ["East", 530]])
    assert tree(answer) == [("double", 1), ("sql", 2), ("chart", 3), ("document", 4)]
    assert answer.trace.intent == "double" and "741" in answer.text


@pytest.mark.parametrize("message", ["revenue", "revenue by flavour", "销售额", "hello"])
def test_other_messages_pass_a_stage_by(store, message):
    with Agent(**store, stages=[DOUBLE]) as agent:
        assert agent.ask(message).trace.intent != "double"


def test_a_placeholder_keeps_the_period_the_parameters_and_its_heading(store):
    seen = []

    async def note(work):
        seen.append((work.request, work.period.label(), work.params))
        return f"*{(await work.aask(work.request)).rows[0][0]}*"

    write(
        "t.md",
        "{{ shop }} {{ 注: revenue }}\n\n{{ double: revenue }}\n\n# East\n\n{{ 注：revenue }}",
    )
    with Agent(**store, stages=[Stage("注", note), DOUBLE]) as agent:
        report = agent.report("t.md", "o.md", "2024", {"shop": "A"})
    assert seen == [("revenue", "2024", {"shop": "A"})] * 2
    assert [p.text or p.rows for p in report.placeholders] == [
        "*15.0*",
        [["West", 20], ["East", 10]],
        "*5.0*",
    ]
    assert ("注", 1) in tree(report) and "| West" in Path("o.md").read_text(encoding="utf-8")


def test_a_stage_reaches_itself_and_gives_the_answer_from_the_bottom(store):
    with Agent(**store, stages=[COUNTDOWN]) as agent:
        answer = agent.ask("countdown: 30")
    assert (answer.rows, answer.source) == ([[635.5]], "planner")
    assert tree(answer)[29:32] == [("countdown", 30), ("countdown", 31), ("sql", 32)]


@pytest.mark.parametrize(
    ("limit", "function"),
    [
        ("max_depth", lambda work: work.ask("again: x").text + work.ask("again: y").text),
        ("max_turns", lambda work: [work.ask("hello") for _ in range(99)]),
        ("max_queries", lambda work: [work.ask("SELECT 1") for _ in range(99)]),
    ],
)
def test_a_limit_ends_the_whole_run_in_a_message(store, limit, function):
    write("t.md", "{{ SELECT 7 }} {{ again: x }}")
    with Agent(**store, stages=[Stage("again", function)], context={limit: 5}) as agent:
        answer, report = agent.ask("again: x"), agent.report("t.md")
    assert answer.status == "failed" and f"context.{limit}" in answer.text
    assert max(depth for _, depth in tree(answer)) <= 5
    assert [p.status for p in report.placeholders] == ["answered", "failed"]
    assert limit in report.placeholders[1].error


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda work: 1 / 0, "ZeroDivisionError"),
        (lambda work: None, "returned a NoneType"),
        (lambda work: (["a", "b"], [[1]]), "a value for each column"),
        (lambda work: work.ask("gross margin"), "margin"),
    ],
)
def test_a_stage_that_fails_leaves_a_gap_that_says_why(store, function, cause):
    with Agent(**store, stages=[Stage("odd", function)]) as agent:
        answer = agent.ask("odd: x")
    assert answer.status == "failed" and cause in answer.text


@pytest.mark.parametrize("name", ["two words", "table", "tabel", "sql", "chat", "", "each"])
def test_a_name_that_could_not_be_reached_is_refused(store, name):
    with pytest.raises(InputError, match="name"):
        Agent(**store, stages=[Stage(name, doubled)])


def test_prompts_get_history_memories_and_the_results_above_them(store):
    def outer(work):
        work.ask("revenue by region")
        return work.ask("inner: sum up")

    model = Scripted(replies=["Hello.", "Fine."])
    stages = [Stage("outer", outer), Stage("inner", lambda work: work.scope.ask(work.request))]
    with Agent(**store | {"model": model}, stages=stages) as agent:
        agent.memory().set_fact("office", "Ghent")
        agent.ask("Tell me a joke about otters", "t")
        answer = agent.ask("outer: go", "t")
    assert (answer.text, answer.model_calls) == ("Fine.", 1)
    assert all(part in model.prompts[1] for part in ("otters", "Ghent", "West | 370.5", "sum up"))


def test_a_models_query_below_a_stage_is_marked_and_a_locked_run_makes_none(store):
    stage = Stage("tell", lambda work: f"It is {work.ask(HARD).rows}.")
    write("t.md", "{{ tell: it }}")
    with Agent(**store | {"model": Scripted(replies=[HARD_SQL])}, stages=[stage]) as agent:
        free, locked = agent.report("t.md"), agent.report("t.md", locked=True)
    assert (free.placeholders[0].text, locked.model_calls) == ("It is [[40.5]].", 0)
    assert "no one has reviewed" in free.warnings[0]


@pytest.mark.parametrize("is_async", [False, True])
def test_a_breakpoint_holds_inside_a_child_frame(store, is_async):
    graph = build_graph(**store, stages=[COUNTDOWN], checkpointer=InMemorySaver())

    def run(given):
        call = graph.ainvoke if is_async else graph.invoke
        result = call(given, THREAD, interrupt_before=["sql"])
        return asyncio.run(result) if is_async else result

    assert "countdown" in graph.get_graph(xray=True).draw_mermaid()
    run({"messages": [("user", "countdown: 0")]})
    [task] = graph.get_state(THREAD, subgraphs=True).tasks
    assert (task.name, task.state.next, task.state.values["depth"]) == ("countdown", ("sql",), 2)
    result = run(None)
    assert (result["turn"], len(result["messages"])) == (4, 2)
    assert "635.5" in result["messages"][-1].text


def test_a_stage_may_interrupt_and_its_finished_questions_are_not_asked_again(store):
    def confirm(work):
        found = work.ask(HARD)
        return f"{found.rows[0][0]} {interrupt('Which unit?')}"

    model = Scripted(replies=[HARD_SQL])
    stages = [Stage("confirm", confirm), Stage("outer", lambda work: work.ask("confirm: it"))]
    graph = build_graph(**store | {"model": model}, stages=stages, checkpointer=InMemorySaver())
    paused = graph.invoke({"messages": [("user", "outer: it")]}, THREAD)
    assert paused["__interrupt__"][0].value == "Which unit?"
    result = graph.invoke(Command(resume="euros"), THREAD)
    assert result["messages"][-1].text.startswith("40.5 euros")
    assert (result["turn"], len(model.prompts)) == (5, 1)


def test_the_adapter_reaches_stages_too(store):
    with StageAdapter(**store, stages=[DOUBLE]) as adapter:
        found = asyncio.run(
            adapter.generate_sql("{{ double: revenue }}", context={"period": "2024"})
        )
    assert (found["data"][0], found["turn"]) == ({"Region": "West", "Doubled": 20}, 4)


def test_the_last_answer_is_left_out_of_runs_that_start_deep(store):
    def probe(work):
        work.scope.assemble("Say something.")
        return work.ask("probe: revenue") if work.scope.frame.depth < 4 else "Done."

    with Agent(**store, stages=[Stage("probe", probe)]) as agent:
        agent.ask("revenue by region", "t")
        prompts = agent.ask("probe: and that revenue?", "t").trace.prompts
    assert ["last answer" in each["prompt"] for each in prompts] == [True, True, True, False]
