import asyncio
import re
import subprocess
import sys

import pytest
from langchain_core.exceptions import ContextOverflowError
from langchain_core.messages import AIMessage, HumanMessage
from langchain_core.tools import tool
from langgraph.prebuilt import ToolRuntime

from tests.context.chats import (
    Scripted,
    ScriptedWithTools,
    assert_paired,
    chat,
    count_words,
    filler,
    text_of,
)
from ttgraph.context import ContextSettings, TTContextMiddleware, current_scope
from ttgraph.errors import BudgetError

create_agent = pytest.importorskip("langchain.agents").create_agent
TASK = HumanMessage("Read all twelve chapters.")


@tool
def chapter(number: int) -> str:
    """Read a chapter."""
    return f"{filler(300, f'c{number}x')} The password is swan{number}. {filler(300, 'y')}"


def reader():
    """Reads twelve chapters, fetches from the first by its handle, and answers with that."""
    steps = iter(range(100))

    def answer(messages):
        step = next(steps)
        call = {"name": "chapter", "args": {"number": step}, "id": f"call{step}"}
        if step == 12:
            handle = re.search(r'handle="(\w+)"', text_of(messages))[1]
            call |= {"name": "fetch_result", "args": {"handle": handle, "query": "password"}}
        return AIMessage("", tool_calls=[call]) if step <= 12 else messages[-1].text

    return ScriptedWithTools(answer=answer)


@pytest.mark.parametrize("asynchronous", [False, True])
def test_a_long_tool_loop_fits_keeps_its_state_and_can_fetch_an_old_result(asynchronous):
    model, middleware = reader(), TTContextMiddleware(2000, count_words, caps=True)
    agent = create_agent(model, [chapter], system_prompt="Be exact.", middleware=[middleware])
    given = {"messages": [*chat(20, size=3), TASK]}
    messages = (asyncio.run(agent.ainvoke(given)) if asynchronous else agent.invoke(given))[
        "messages"
    ]

    assert "The password is swan0." in messages[-1].text
    assert len(messages) == 41 + 13 * 2 + 1
    assert messages[42].text == chapter.invoke({"number": 0})
    for prompt in model.prompts:
        assert count_words(prompt) <= 2000
        assert [m.text for m in prompt if m.type == "system"] == ["Be exact."]
        assert_paired(prompt)
    earlier = [[m.text for m in prompt].index(TASK.text) - 1 for prompt in model.prompts]
    assert 3 < earlier[0] <= 10
    assert max(earlier[3:]) <= 3
    assert [record.depth for record in middleware.records] == list(range(1, 15))


def test_an_agent_without_tools_needs_no_tool_calling_and_no_arguments():
    model = Scripted()
    create_agent(model, middleware=[TTContextMiddleware()]).invoke({"messages": [*chat(99), TASK]})
    assert model.prompts[0][-1] == TASK and 11 < len(model.prompts[0]) < 99


def test_nothing_is_cut_while_all_fits_unless_the_caps_are_asked_for():
    given = {"messages": [HumanMessage("Answer in French."), *chat(8, size=3), TASK]}
    asked = ({}, {"caps": True}, {"settings": ContextSettings(history_messages=4)})
    for options, is_whole in zip(asked, (True, False, False), strict=True):
        model = Scripted()
        create_agent(model, middleware=[TTContextMiddleware(100_000, **options)]).invoke(given)
        assert (len(model.prompts[0]) == 18) == is_whole


PADDING = {
    "sentences": lambda size: "Nothing of note happened in this part. " * (size // 8),
    "one word": lambda size: "lorem " * size,
    "log": lambda size: "".join(f"line {n}: heartbeat ok\n" for n in range(size // 8)),
    "Chinese": lambda size: "这一段没有什么内容。" * (size // 20),
}


@pytest.mark.parametrize("size", [150, 600, 2000])
@pytest.mark.parametrize("padding", PADDING)
def test_the_facts_of_many_padded_results_all_reach_the_last_prompt(padding, size):
    @tool
    def look_up(number: int) -> str:
        """Look an item up."""
        pad = PADDING[padding](size)
        return f"{pad}Its colour is teal{number}x. {pad}"

    steps = iter(range(100))

    def answer(_):
        call = {"name": "look_up", "args": {"number": (step := next(steps))}, "id": f"c{step}"}
        return AIMessage("", tool_calls=[call]) if step < 15 else "Done."

    model, middleware = ScriptedWithTools(answer=answer), TTContextMiddleware(2000)
    agent = create_agent(model, [look_up], middleware=[middleware])
    agent.invoke({"messages": ["Go through all fifteen."]})
    assert [n for n in range(15) if f"teal{n}x" not in text_of(model.prompts[-1])] == []
    assert max(record.tokens for record in middleware.records) <= 2000


def test_of_too_many_tools_those_that_bear_on_the_task_are_offered():
    offered = []

    class Noting(ScriptedWithTools):
        def bind_tools(self, tools, **_):
            offered.extend(each.name for each in tools)
            return self

    tools = [chapter.model_copy(update={"name": f"reader{n}"}) for n in range(39)]
    tools.append(chapter.model_copy(update={"name": "getWeather", "description": "Forecast."}))
    middleware = TTContextMiddleware(2000)
    create_agent(Noting(), tools, middleware=[middleware]).invoke({"messages": ["The weather?"]})
    assert "getWeather" in offered and len(offered) < 20
    assert middleware.records[0].components[0].fate == "shrunk"


@pytest.mark.parametrize("asynchronous", [False, True])
def test_a_tool_has_its_frame_and_its_runtime(asynchronous):
    @tool
    def delve(runtime: ToolRuntime) -> str:
        """Delve."""
        scope = current_scope()
        return f"{runtime.tool_call_id} {scope.frame.depth} {scope.child('x').ask('Say.').text}"

    replies = iter(
        [AIMessage("", tool_calls=[{"name": "delve", "args": {}, "id": "c"}]), "in", "."]
    )
    model, middleware = ScriptedWithTools(answer=lambda _: next(replies)), TTContextMiddleware()
    agent, given = create_agent(model, [delve], middleware=[middleware]), {"messages": [TASK]}
    ended = asyncio.run(agent.ainvoke(given)) if asynchronous else agent.invoke(given)
    assert ended["messages"][2].text == "c 2 in"
    assert [record.depth for record in middleware.records] == [1, 3, 2]


def test_a_prompt_that_the_provider_finds_too_long_is_fitted_again():
    def answer(messages):
        if count_words(messages) > 900:
            raise ContextOverflowError("too long")
        return "Fits."

    agent = create_agent(
        Scripted(answer=answer), middleware=[TTContextMiddleware(5000, count_words)]
    )
    assert agent.invoke({"messages": [*chat(30, size=20), TASK]})["messages"][-1].text == "Fits."


def test_tool_schemas_and_a_message_that_cannot_both_fit_are_refused_unsent():
    model, wordy = ScriptedWithTools(), chapter.model_copy(update={"description": filler(1500)})
    agent = create_agent(model, [wordy], middleware=[TTContextMiddleware(2048, count_words)])
    with pytest.raises(BudgetError, match=r"budget is 2,048.*tool schemas are 1,5\d\d"):
        agent.invoke({"messages": [filler(900)]})
    assert not model.prompts


def test_ollama_reads_exactly_the_tokens_that_the_middleware_counted(ollama_model):
    from langchain_ollama import ChatOllama

    middleware = TTContextMiddleware(max_tokens=120)
    agent = create_agent(ChatOllama(model=ollama_model, num_predict=1), middleware=[middleware])
    reply = agent.invoke({"messages": [*chat(30, size=3), TASK]})["messages"][-1]
    assert reply.usage_metadata["input_tokens"] == middleware.records[0].tokens <= 120


def test_the_names_import_without_langchain_and_nothing_heavy_is_loaded():
    script = """
import sys
sys.modules["langchain"] = None
from ttgraph.context import TTContextMiddleware, fit_messages
assert len(fit_messages(["a b c"] * 99, 100)) < 99
assert not {"chromadb", "sqlalchemy", "tokenizers", "langchain_ollama"} & set(sys.modules)
try:
    TTContextMiddleware(100)
except ValueError as error:
    print(error)
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "pip install 'ttgraph[langchain]'" in run.stdout, run.stderr
