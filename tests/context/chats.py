"""Conversations, counters and a scripted model for the context tests."""

from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult

from ttgraph.models.tokens import message_text


def count_words(messages):
    return sum(len(message_text(message).split()) + 3 for message in messages)


def text_of(messages):
    return "\n".join(map(message_text, messages))


def filler(size, mark="filler"):
    """`size` words, in sentences of ten."""
    return " ".join(f"{mark}{i}." if i % 10 == 9 else f"{mark}{i}" for i in range(size))


def chat(exchanges, size=20):
    return [
        message
        for i in range(exchanges)
        for message in (HumanMessage(filler(size, f"q{i}x")), AIMessage(filler(size, f"a{i}x")))
    ]


def tool_round(name, *results):
    ids = [f"{name}-{i}" for i in range(len(results))]
    calls = [{"name": "lookup", "args": {"key": i}, "id": i} for i in ids]
    answers = [ToolMessage(r, tool_call_id=i) for i, r in zip(ids, results, strict=True)]
    return [AIMessage("", tool_calls=calls), *answers]


def assert_paired(messages):
    waiting = set()
    for message in messages:
        if isinstance(message, ToolMessage):
            assert message.tool_call_id in waiting
            waiting.remove(message.tool_call_id)
        else:
            assert not waiting
            waiting = {call["id"] for call in getattr(message, "tool_calls", [])}
    assert not waiting


def tool_schema(name, words=5):
    text = f"Does {name}. {filler(words)}"
    parameters = {
        "type": "object",
        "properties": {"description": {"type": "string", "description": text}},
    }
    return {
        "type": "function",
        "function": {"name": name, "description": text, "parameters": parameters},
    }


class Scripted(BaseChatModel):
    """Answers with `answer(messages)`, and keeps what it was sent."""

    answer: Any = None
    prompts: list = []  # noqa: RUF012 (pydantic copies it)

    @property
    def _llm_type(self):
        return "scripted"

    def _generate(self, messages, stop=None, run_manager=None, **options):
        self.prompts.append(messages)
        reply = self.answer(messages) if self.answer else "Done."
        message = AIMessage(reply) if isinstance(reply, str) else reply
        return ChatResult(generations=[ChatGeneration(message=message)])


class ScriptedWithTools(Scripted):
    offered: list = []  # noqa: RUF012 (pydantic copies it)

    def bind_tools(self, tools, **options):
        self.offered.append(tools)
        return self
