import asyncio
import json
import logging
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import structlog

from tests.helpers import HARD, HARD_SQL, Scripted, write
from ttgraph import Agent, Answer, InputError, Settings


@pytest.fixture
def agent(store):
    with Agent(**store) as agent:
        yield agent


def test_sql_as_a_whole_message_is_run(agent):
    answer = agent.ask("SELECT region, SUM(amount) AS total FROM sales GROUP BY 1 ORDER BY 1")
    assert (answer.status, answer.source, answer.state) == (
        "answered",
        "explicit",
        "new_conversation",
    )
    assert (answer.columns, answer.rows) == (["region", "total"], [["East", 265], ["West", 370.5]])
    assert "370.5" in answer.text


def test_plain_words_need_no_model_and_show_their_reading(agent):
    answer = agent.ask("revenue last month", as_of="2025-02-10")
    assert (answer.rows, answer.source, answer.model_calls) == ([[60.5]], "planner", 0)
    assert "2025-01-31" in answer.text
    assert "'2025-02-01'" in answer.sql


def test_stages_stand_at_depths_one_two_and_three(agent):
    frames = agent.ask("revenue by region").trace.frames
    assert [(f["stage"], f["turn"], f["depth"]) for f in frames] == [
        ("sql", 1, 1),
        ("chart", 2, 2),
        ("document", 3, 3),
    ]


@pytest.mark.parametrize("question", ["gross margin in 2025", "DROP TABLE sales", "  "])
def test_what_cannot_be_answered_is_never_answered(agent, question):
    answer = agent.ask(question)
    assert (answer.status, answer.rows) == ("failed", [])
    assert agent.ask("SELECT COUNT(*) FROM sales").rows == [[7]]


def test_a_row_limit_is_reported(store):
    with Agent(**store, settings=Settings(source={"max_rows": 3})) as agent:
        answer = agent.ask("SELECT * FROM sales")
    assert (len(answer.rows), answer.truncated) == (3, True)
    assert "7" in answer.text.splitlines()[-1]


def test_a_chart_is_saved(agent):
    [picture] = agent.ask("bar chart of revenue by region").files
    assert picture.read_bytes().startswith(b"\x89PNG")


def test_a_thread_goes_on_after_the_agent_is_closed(store):
    with Agent(**store) as agent:
        first = agent.ask("revenue in 2024", thread="t")
    with Agent(**store) as agent:
        second = agent.ask("and 2025?", thread="t")
        assert (second.rows, second.state, second.turn) == (
            [[620.5]],
            "continuation",
            2 * first.turn,
        )
        assert agent.ask("revenue in 2024").turn == first.turn
        assert [m.type for m in agent.history("t")] == ["human", "ai"] * 2
        assert agent.history("t", user="someone else") == []


def test_a_repair_is_one_frame_deeper_and_sees_the_error(store):
    model = Scripted(replies=["SELECT price FROM sales", f"Here:\n```sql\n{HARD_SQL}\n```"])
    with Agent(**store | {"model": model}) as agent:
        answer = agent.ask(HARD)
    assert (answer.rows, answer.source, answer.unreviewed) == ([[40.5]], "model", True)
    assert [(p["turn"], p["depth"]) for p in answer.trace.prompts] == [(1, 1), (2, 2)]
    assert "price" in model.prompts[1]
    assert "repair" in answer.trace.explain()


def test_a_model_that_never_writes_sql_is_stopped(store):
    model = Scripted(replies=["SELECT price FROM sales", "SELECT cost FROM sales", "SELECT fee"])
    with Agent(**store | {"model": model}) as agent:
        answer = agent.ask(HARD)
    assert answer.status == "failed"
    assert 2 <= len(model.prompts) <= 4


def test_only_an_approved_answer_is_used_again(store):
    model = Scripted(replies=[HARD_SQL])
    with Agent(**store | {"model": model}) as agent:
        agent.ask(HARD)
        again = agent.ask(HARD)
        agent.approve(again, by="ana")
        approved = agent.ask(HARD)
    assert (again.source, approved.source, approved.approved_by) == ("model", "verified", "ana")
    assert len(model.prompts) == 2


def test_the_real_model_is_asked_within_its_window(store, ollama_model):
    with Agent(**store | {"model": ollama_model}, sql={"repairs": {"medium": 1}}) as agent:
        answer = agent.ask(HARD)
    sent = [prompt for prompt in answer.trace.prompts if prompt["server_tokens"]]
    assert sent
    assert all(p["tokens"] == p["server_tokens"] <= p["budget"] for p in sent)
    assert answer.status == "failed" or answer.unreviewed


def test_standing_instructions_change_later_answers_and_say_so(agent):
    assert agent.ask("Remember that our fiscal year starts in April", user="u").status == "answered"
    agent.ask("call revenue takings", user="u")
    answer = agent.ask("takings this fiscal year", user="u", as_of="2025-05-01")
    assert answer.rows == [[320]]
    assert "April" in answer.text and '"takings" means "revenue"' in answer.text
    assert agent.ask("takings", user="other").status == "failed"


def test_a_remembered_fact_comes_back_to_its_own_user_alone(agent):
    agent.ask("Remember that my office is in Ghent", user="u")
    assert "Ghent" in agent.ask("Where is my office?", user="u").text
    assert "Ghent" not in agent.ask("Where is my office?", user="other").text


def test_fifty_threads_at_once_stay_apart(agent):
    def talk(number):
        region, year = ("East", "West")[number % 2], 2024 + number // 2 % 2
        agent.ask(f"revenue in {region}", thread="t", user=f"u{number}")
        return agent.ask(f"only {year}", thread="t", user=f"u{number}")

    with ThreadPoolExecutor(50) as pool:
        answers = list(pool.map(talk, range(50)))
    assert [a.rows[0][0] for a in answers] == ([5, 10, 260, 360.5] * 13)[:50]
    assert {a.turn for a in answers} == {6}
    assert len(agent.memory("u7").records()) == 2


def test_the_async_stream_ends_in_the_answer(agent):
    async def events():
        return [event async for event in agent.astream("revenue")]

    *steps, answer = asyncio.run(events())
    assert isinstance(answer, Answer) and answer.rows == [[635.5]]
    assert {"sql", "placeholder", "chart", "document"} <= {step.stage for step in steps}


def test_a_named_source_is_chosen_for_each_question(store):
    write("staff.csv", "name\nAna\nBen\n")
    with Agent(**store, sources={"hr": {"data": "staff.csv"}}) as agent:
        assert agent.ask("SELECT COUNT(*) FROM staff", source="hr").rows == [[2]]
        assert "hr" in agent.ask("SELECT 1", source="crm").text


def test_wrong_data_fails_at_once(store):
    with pytest.raises(InputError, match=r"missing\.sqlite"):
        Agent(**store | {"data": "missing.sqlite"})


def test_logs_carry_the_trace_id_and_leave_the_host_alone(agent, caplog):
    handlers = list(logging.getLogger().handlers)
    with caplog.at_level(logging.INFO, "ttgraph"):
        answer = agent.ask("revenue")
    assert json.loads(caplog.messages[-1])["trace_id"] == answer.trace.id
    assert logging.getLogger().handlers == handlers
    assert not structlog.is_configured()


def test_a_password_in_a_message_is_stored_nowhere(agent, store):
    agent.ask("Remember that the warehouse is postgresql://ana:hunter2@db/x", thread="t")
    agent.close()
    stored = b"".join(path.read_bytes() for path in store["home"].rglob("*") if path.is_file())
    assert b"warehouse" in stored and b"hunter2" not in stored


@pytest.mark.parametrize("question", ["What tables are there?", "有哪些數據"])
def test_a_user_can_ask_what_there_is(agent, question):
    text = agent.ask(question).text
    assert "region, product, amount" in text and "revenue" in text


def test_a_follow_ups_chart_is_named_for_what_it_shows(agent):
    agent.ask("revenue by product", thread="t")
    assert agent.ask("plot it as a pie", thread="t").text.startswith(
        "Pie chart: Revenue by product"
    )


@pytest.mark.parametrize("pasted", ["```sql\n{}\n```", "```\n{};\n```", "`{}`"])
def test_sql_in_a_code_fence_is_run(agent, pasted):
    answer = agent.ask(pasted.format("SELECT COUNT(*) FROM sales"))
    assert (answer.source, answer.rows) == ("explicit", [[7]])


def test_sql_with_no_data_is_not_left_to_a_chat_model(store):
    with Agent(
        **store | {"data": None, "semantics": None, "model": Scripted(replies=["7"])}
    ) as bare:
        answer = bare.ask("SELECT COUNT(*) FROM sales")
    assert (answer.status, answer.model_calls) == ("failed", 0)


def test_with_no_model_what_the_user_says_of_themselves_comes_back(agent):
    for said in ("I live in Porto", "I moved to Ghent"):
        assert agent.ask(said, thread="t").status == "answered"
    assert agent.ask("Where do I live?", thread="t").text == "You told me: I moved to Ghent"


def test_a_question_must_be_text(agent):
    with pytest.raises(InputError, match="as text"):
        agent.ask(None)


def test_a_locked_run_calls_no_model_for_its_paragraphs(store):
    template = write("told.md", "{{ text: revenue by region }}")
    with Agent(**store | {"model": Scripted(replies=["Sales were fine."] * 4)}) as agent:
        calls = [agent.report(template, "told.html", locked=lock).model_calls for lock in (0, 1)]
    assert calls[0] > 0 == calls[1]


def test_no_data_loses_the_unit_that_was_typed_for_a_number(agent):
    agent.report(write("none.md", "It was ${{ revenue }}, or {{ SELECT NULL }}%"), "o.md", "1999")
    assert Path("o.md").read_text().startswith("It was not available, or n/a\n")


@pytest.mark.parametrize("name", ["region", "区域", "地区"])
def test_the_region_parameter_may_be_named_in_chinese(agent, name):
    template = write("zh.md", "{{区域：地区名称}}的销售额为{{统计：销售额}}")
    agent.report(template, "o.md", params={name: "East"})
    assert Path("o.md").read_text(encoding="utf-8").startswith("East的销售额为265")


def test_a_fault_in_reading_one_placeholder_is_a_gap(agent, monkeypatch):
    monkeypatch.setattr("ttgraph.queries.planning.Planning.plan", lambda *_: [][0])
    found = agent.report(write("t.md", "{{ revenue }} {{ SELECT 1 }}"), "o.md").placeholders
    assert [each.rows for each in found] == [[], [[1]]]
    assert "A fault in ttgraph" in found[0].error
