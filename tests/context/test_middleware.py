import asyncio
import re
import subprocess
import sys

import pytest
from langchain_core.messages import AIMessage, HumanMessage
from langchain_core.tools import tool

from tests.context.chats import (
    Scripted,
    ScriptedWithTools,
    assert_paired,
    chat,
    count_words,
    filler,
    text_of,
)
from ttgraph.context import TTContextMiddleware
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
    model, middleware = reader(), TTContextMiddleware(max_tokens=2000, token_counter=count_words)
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
    assert len(model.prompts[0]) <= 11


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
