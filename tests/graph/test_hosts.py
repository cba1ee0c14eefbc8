"""What a host's own graph or agent takes from ttgraph."""

import json
import runpy
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest
from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode

from tests.graph.test_embed import THREAD, about, host_of, said
from tests.helpers import HARD, HARD_SQL, REPOSITORY, Scripted, write
from ttgraph import Agent, Nodes, Stage, build_graph
from ttgraph.nodes import plain, typed
from ttgraph.sources import Result

TELL = Stage("tell", lambda work: work.ask("revenue"), examples=["tell the boss"])


@dataclass
class Context:
    user_id: str = "bob"
    data_source_id: str | None = None
    as_of: str | None = None
    within: dict | None = None


def test_a_hosts_context_object_names_the_source_the_day_and_the_rows(store):
    with closing(sqlite3.connect("b.sqlite")) as database:
        database.executescript("CREATE TABLE sales (amount); INSERT INTO sales VALUES (42)")
    host = host_of(build_graph(**store, sources={"b": {"data": "b.sqlite"}}))

    def reply(text, **given):
        result = host.invoke(said(text), context=Context(**given))
        return float(result["messages"][-1].text.split()[0])

    assert reply("SELECT SUM(amount) FROM sales", data_source_id="b") == 42
    assert reply("revenue last month", as_of="2025-02-10", within={"region": "West"}) == 40.5


@pytest.mark.parametrize("key", ["turn", "count"])
def test_a_hosts_turn_goes_on_counting(store, key):
    state = type("Host", (MessagesState,), {"__annotations__": {key: int}})
    host = host_of(build_graph(**store, turn_key=key), state, InMemorySaver())
    assert host.invoke(said("revenue") | {key: 10}, THREAD)[key] == 13
    assert host.invoke(said("revenue") | {key: 20}, THREAD)[key] == 23
    assert host.invoke(said("revenue"), THREAD)[key] == 26


def test_the_whole_result_is_an_output_when_asked_for(store):
    graph = build_graph(**store, result_key="found")
    answer = graph.invoke(said("revenue by region"))["found"]
    report = graph.invoke({"report": {"template": str(write("t.md", "{{ revenue }}"))}})["found"]
    assert json.loads(json.dumps(answer))["rows"] == [["West", 370.5], ["East", 265]]
    assert report["placeholders"][0]["rows"] == [[635.5]]
    assert graph.invoke({"report": {"template": "none.md"}})["found"]["status"] == "failed"


def test_the_same_report_is_made_again_when_it_is_sent_again(store):
    class Host(MessagesState):
        report: dict

    report = {"report": {"template": str(write("t.md", "{{ revenue }}"))}}
    own = build_graph(**store, checkpointer=InMemorySaver())
    host = host_of(build_graph(**store), Host, InMemorySaver())
    for graph, texts in ((own, ["ok", "ok", "hello"]), (host, ["ok", "ok", "run it again"])):
        intents = [about(graph.invoke(said(text) | report, THREAD))["intent"] for text in texts]
        assert intents == ["report"] * 3
    assert about(host.invoke(said("thanks"), THREAD))["intent"] == "chat"


def test_the_state_goes_through_json_and_back_into_a_paused_run(store):
    graph = build_graph(**store, checkpointer=InMemorySaver())
    report = {"template": str(write("t.md", "{{ revenue }}")), "period": "2024", "out": "o.md"}
    graph.invoke({"report": report}, THREAD, interrupt_before=["chart"])
    values = graph.get_state(THREAD).values
    edited = json.loads(json.dumps({k: v for k, v in values.items() if k != "messages"}))
    edited["placeholders"]["p1"]["filled"]["result"]["rows"] = [[99]]
    graph.update_state(THREAD, edited)
    assert graph.invoke(None, THREAD)["turn"] == len(graph.get_state(THREAD).values["frames"]) == 3
    assert Path("o.md").read_text().startswith("99")
    assert "as_of" in graph.get_context_jsonschema()["properties"]


def test_stored_values_keep_their_types_through_json():
    result = Result(
        ["a"], [[date(2024, 1, 2)], [Decimal("1.50")], [b"\xff"], [float("inf")], ["x"]]
    )
    assert typed(Result, json.loads(json.dumps(plain(result), allow_nan=False))) == result


def test_ready_nodes_share_a_plain_state_and_one_counter(store):
    seen = []

    def chat(state):
        seen.append([message.text for message in state["messages"] if message.type == "system"])
        return {"messages": [("ai", "Noted.")]}

    def desk(state):
        return {"tell": "tell", "question": "data"}.get(nodes.found(state)["intent"], "chat")

    with Nodes(**store, stages=[TELL]) as nodes:
        host = StateGraph(MessagesState)
        host.add_sequence([nodes.track_intent, nodes.detect_state, nodes.inject_memory])
        host.add_sequence([chat, nodes.remember])
        host.add_node("tell", nodes.stage("tell")).add_node("data", nodes.pipeline())
        host.add_edge(START, "track_intent").add_conditional_edges("inject_memory", desk)
        app = host.compile(InMemorySaver())

        def send(text, thread):
            config = {"configurable": {"thread_id": thread, "user_id": "ana"}}
            return app.invoke(said(text), config)

        send("My office is in Ghent", "a")
        states = [send(text, "b") for text in ("Where is my office?", "revenue", "tell the boss")]
        found = [nodes.found(state) for state in states]
    assert seen[0] == [] and "Ghent" in seen[1][0]
    assert [(f["intent"], f["turn"]) for f in found] == [("chat", 0), ("question", 3), ("tell", 7)]
    assert found[0]["conversation_state"] == "new_conversation"
    assert [m.type for m in states[-1]["messages"] if m.type != "system"] == ["human", "ai"] * 3


def test_ready_tools_take_their_limits_from_the_hosts_context(store):
    write("monthly.md", "{{ revenue }}")
    calls = [
        ("ask_data", {"question": "revenue"}),
        ("fill_report", {"template": "monthly.md", "period": "2024"}),
        ("ask_data", {"question": "gross margin"}),
        ("fill_report", {"template": "../monthly.md"}),
    ]
    asked = AIMessage("", tool_calls=[{"name": n, "args": a, "id": str(a)} for n, a in calls])
    with Agent(**store) as agent:
        host = host_of(ToolNode(agent.as_tools()))
        result = host.invoke({"messages": [asked]}, context=Context(within={"region": "East"}))
        assert agent.as_tools()[0].invoke({"question": "revenue"}).startswith("635.5")
    _, answer, report, *errors = result["messages"]
    assert (answer.artifact["rows"], report.artifact["placeholders"][0]["rows"]) == ([[265]], [[5]])
    assert [error.status for error in errors] == ["error"] * 2


def test_a_reports_prompts_and_its_trace_hold_what_was_remembered(store):
    model = Scripted(replies=[HARD_SQL, "Fine."])
    write("t.md", f"{{{{ {HARD} }}}}\n\n{{{{ text: revenue by region }}}}")
    with Agent(**store | {"model": model}) as agent:
        agent.ask("Remember that the amount of the sales is in euros")
        agent.ask("call revenue takings")
        recalled = " ".join(memory["text"] for memory in agent.report("t.md").trace.memories)
    assert "euros" in recalled and "takings" in recalled
    assert all("euros" in prompt and "takings" in prompt for prompt in model.prompts[:2])


def test_a_reply_can_be_reworded(store):
    model = Scripted(replies=["Le total est de 635,50."])
    with Agent(**store | {"model": model}) as agent:
        agent.ask("revenue", "t")
        assert agent.ask("Translate that into French", "t").text.startswith("Le total")
    assert "635.5" in model.prompts[0]


def test_the_example_stage_runs(capsys, monkeypatch):
    monkeypatch.setenv("TTGRAPH_MEMORY__EMBEDDER", "none")
    runpy.run_path(str(REPOSITORY / "examples" / "forecast_stage.py"), run_name="__main__")
    printed = capsys.readouterr().out
    assert "Units (trend)" in printed and "sql (turn 2, depth 2)" in printed
