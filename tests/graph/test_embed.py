import asyncio
import json
import operator
import runpy
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Annotated

import pytest
from langchain_core.runnables import RunnableLambda
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import Command, RetryPolicy

from tests.helpers import HARD, HARD_SQL, REPOSITORY, Scripted, write
from ttgraph import Agent, build_graph

THREAD = {"configurable": {"thread_id": "t"}}


def host_of(node, state=MessagesState, checkpointer=None):
    host = StateGraph(state).add_node("reports", node).add_edge(START, "reports")
    return host.compile(checkpointer)


def said(text):
    return {"messages": [("user", text)]}


def about(result):
    return result["messages"][-1].response_metadata["ttgraph"]


def test_the_output_is_messages_and_turn(store):
    result = build_graph(**store).invoke(said("revenue"))
    assert (set(result), result["turn"]) == ({"messages", "turn"}, 3)
    assert "635.5" in result["messages"][-1].text


@pytest.mark.parametrize("is_async", [False, True])
def test_a_plain_host_gets_follow_ups_and_nothing_twice(store, is_async):
    host = host_of(build_graph(**store), checkpointer=InMemorySaver())
    for text in ("revenue in 2024", "and 2025?"):
        call = host.ainvoke if is_async else host.invoke
        result = asyncio.run(call(said(text), THREAD)) if is_async else call(said(text), THREAD)
    assert [message.type for message in result["messages"]] == ["human", "ai"] * 2
    assert "620.5" in result["messages"][-1].text
    assert json.loads(json.dumps(about(result)))["turn"] == 6


def test_a_hosts_keys_of_the_same_names_are_left_alone(store):
    class Host(MessagesState):
        turn: Annotated[int, operator.add]
        depth: str
        report: str
        run: list
        stages: int

    own = {"turn": 10, "depth": "deep", "report": "mine", "run": [1]}
    result = host_of(build_graph(**store, turn_key="stages"), Host).invoke(said("revenue") | own)
    assert {key: result[key] for key in own} == own
    assert (result["stages"], about(result)["status"]) == (3, "answered")


def test_the_graphs_own_checkpointer_starts_each_run_afresh(store, recwarn):
    graph = build_graph(**store, checkpointer=InMemorySaver())
    write("t.md", "{{ revenue }} {{ chart: revenue by region }}")
    graph.invoke({"report": {"template": "t.md", "out": "out.md"}}, THREAD)
    result = graph.invoke(said("revenue in 2024"), THREAD)
    state = graph.get_state(THREAD).values
    assert (result["turn"], len(state["frames"]), len(state["placeholders"])) == (7, 3, 1)
    assert not [w for w in recwarn if "nregistered" in str(w.message)]


def test_a_report_that_stays_in_the_hosts_state_does_not_swallow_questions(store):
    class Host(MessagesState):
        report: dict

    host = host_of(build_graph(**store), Host, InMemorySaver())
    write("t.md", "{{ revenue }}")
    assert about(host.invoke({"report": {"template": "t.md"}}, THREAD))["intent"] == "report"
    assert about(host.invoke(said("revenue in 2024"), THREAD))["intent"] == "question"


def test_progress_reaches_the_hosts_stream(store):
    events = host_of(build_graph(**store)).stream(
        said("revenue"), stream_mode="custom", subgraphs=True
    )
    assert {"stage": "sql", "done": 1, "total": 1, "text": ""} in [e["ttgraph"] for _, e in events]


def test_a_models_sql_stays_out_of_the_message_stream(store):
    host = host_of(build_graph(**store | {"model": Scripted(replies=[HARD_SQL])}))
    events = host.stream(said(HARD), stream_mode="messages", subgraphs=True)
    [text] = [message.text for _, (message, _) in events if message.type != "human"]
    assert "40.5" in text and "SELECT" not in text


def test_bad_input_ends_in_a_message(store):
    result = build_graph(**store).invoke({"report": {"template": "missing.md"}})
    assert about(result)["status"] == "failed" and "missing.md" in result["messages"][-1].text


def test_the_count_is_right_after_a_stop_and_a_retry(store):
    graph = build_graph(**store, checkpointer=InMemorySaver())
    write("t.md", "{{ SELECT 1 }} {{ SELECT 2 }}")
    graph.invoke({"report": {"template": "t.md"}}, THREAD, interrupt_before=["sql"])
    assert graph.invoke(None, THREAD)["turn"] == 4

    tries, inner = [], build_graph(**store)

    def flaky(state):
        tries.append(inner.invoke(state))
        if len(tries) == 1:
            raise ConnectionError
        return tries[-1]

    host = StateGraph(MessagesState).add_node(flaky, retry_policy=RetryPolicy(0.01, jitter=False))
    result = host.add_edge(START, "flaky").compile().invoke(said("revenue"))
    assert (len(tries), about(result)["turn"]) == (2, 3)


def test_repairs_fit_a_lambdas_recursion_limit(store):
    replies = ["SELECT a FROM sales", "SELECT b FROM sales", HARD_SQL]
    graph = build_graph(**store | {"model": Scripted(replies=replies)})
    assert about(RunnableLambda(lambda given: graph.invoke(given)).invoke(said(HARD)))["sql"]


def test_an_agent_called_from_a_hosts_node_keeps_to_itself(store):
    with Agent(**store) as agent:
        node = lambda state: {"messages": [("ai", agent.ask("revenue").text)]}  # noqa: E731
        saver = InMemorySaver()
        result = host_of(node, checkpointer=saver).invoke(said("hello"), THREAD)
    assert "635.5" in result["messages"][-1].text
    assert set(saver.storage["t"]) == {""}


def test_memories_stay_with_their_user_or_else_their_conversation(store):
    host = host_of(build_graph(**store), checkpointer=InMemorySaver())

    def status(text, **configurable):
        return about(host.invoke(said(text), {"configurable": configurable}))["status"]

    status("call revenue takings", thread_id="a")
    status("call revenue income", thread_id="b", user_id="ana")
    assert status("takings", thread_id="a") == "answered"
    assert status("takings", thread_id="c") == "failed"
    assert status("income", thread_id="d", user_id="ana") == "answered"
    assert status("income", thread_id="e", user_id="ben") == "failed"


def test_what_is_approved_is_what_was_shown(store):
    model = Scripted(replies=[HARD_SQL, "SELECT MAX(amount) FROM sales"])
    graph = build_graph(**store | {"model": model}, checkpointer=InMemorySaver())
    write("t.md", f"{{{{ {HARD} }}}}")
    paused = graph.invoke({"report": {"template": "t.md", "out": "o.md", "review": True}}, THREAD)
    [shown] = paused["__interrupt__"][0].value["placeholders"]
    assert not Path("o.md").exists()
    graph.invoke(Command(resume={"approve": [shown["key"]], "by": "ana"}), THREAD)
    with Agent(**store) as agent:
        [kept] = agent.report("t.md", locked=True).placeholders
    assert (kept.sql, kept.approved_by, len(model.prompts)) == (shown["sql"], "ana", 1)


def test_a_reviewer_chooses_a_meaning_and_is_shown_its_query(store):
    graph = build_graph(**store, checkpointer=InMemorySaver())
    write("t.md", "{{ haul }}")
    paused = graph.invoke({"report": {"template": "t.md", "out": "o.md", "review": True}}, THREAD)
    assert paused["__interrupt__"][0].value["placeholders"][0]["meanings"][0]["name"] == "revenue"
    paused = graph.invoke(Command(resume={"define": {"p1": 0}}), THREAD)
    assert paused["__interrupt__"][0].value["placeholders"][0]["rows"] == [[635.5]]
    assert "haul" in store["semantics"].read_text()


def test_a_reviewers_sql_is_shown_before_it_is_approved(store):
    graph = build_graph(**store, checkpointer=InMemorySaver())
    write("t.md", f"{{{{ {HARD} }}}}")
    graph.invoke({"report": {"template": "t.md", "out": "o.md", "review": True}}, THREAD)
    paused = graph.invoke(Command(resume={"sql": {"p1": HARD_SQL}}), THREAD)
    assert paused["__interrupt__"][0].value["placeholders"][0]["rows"] == [[40.5]]
    assert about(graph.invoke(Command(resume=True), THREAD))["status"] == "answered"


@pytest.fixture
def two_readings(store):
    """Data in which "Paris" is both where a trip starts and where one ends."""
    with closing(sqlite3.connect("trips.sqlite")) as database:
        database.executescript(
            "CREATE TABLE trips (trip_id INTEGER PRIMARY KEY, origin TEXT, destination TEXT);"
            "INSERT INTO trips VALUES (1, 'Paris', 'Rome'), (2, 'Rome', 'Paris'),"
            " (3, 'Oslo', 'Paris')"
        )
    return store | {"data": "trips.sqlite", "semantics": None}


def test_an_unclear_question_interrupts_and_the_reply_resumes_it(two_readings):
    host = host_of(build_graph(**two_readings), checkpointer=InMemorySaver())
    paused = host.invoke(said("number of Paris trips"), THREAD)
    assert len(paused["__interrupt__"][0].value["options"]) == 2
    result = host.invoke(Command(resume="the destination"), THREAD)
    assert [message.type for message in result["messages"]] == ["human", "ai"] * 2
    assert result["messages"][-1].text.startswith("2")


def test_with_no_checkpointer_the_question_is_a_message(two_readings):
    with Agent(**two_readings) as agent:
        for thread in "ab":
            asked = agent.ask("number of Paris trips", thread)
        number = next(n for n, option in enumerate(asked.options, 1) if "origin" in option)
        assert (asked.status, agent.ask(str(number), "a").rows) == ("clarify", [[1]])
        assert agent.ask("number of trips", "b").rows == [[3]]


def test_the_example_host_runs(capsys, monkeypatch):
    monkeypatch.setenv("TTGRAPH_MEMORY__EMBEDDER", "none")
    runpy.run_path(str(REPOSITORY / "examples" / "host_app.py"), run_name="__main__")
    printed = capsys.readouterr().out
    assert "Germany" in printed and "Ticket" in printed
