"""Scripted models that call tools."""

import json

from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from pydantic import Field

from tests.helpers import Scripted


def calls(*pairs):
    made = [{"name": name, "args": args, "id": f"id{n}"} for n, (name, args) in enumerate(pairs)]
    return AIMessage("", tool_calls=made)


def call(name, /, **args):
    return calls((name, args))


def written(name, /, **args):
    """A call as a model without tool calling writes it."""
    return json.dumps({"name": name, "arguments": args})


class Unbound(Scripted):
    """Its replies may be messages with calls, though it has no `bind_tools`."""

    def _generate(self, messages, stop=None, run_manager=None, **_):
        reply = self.replies[min(len(self.prompts), len(self.replies) - 1)]
        if not isinstance(reply, AIMessage):
            return super()._generate(messages)
        self.prompts.append("\n".join(message.text for message in messages))
        return ChatResult(generations=[ChatGeneration(message=reply.model_copy())])


class Calling(Unbound):
    """A model with native tool calling."""

    offered: list = Field(default_factory=list)

    def bind_tools(self, tools, **_):
        self.offered.append([tool["function"]["name"] for tool in tools])
        return self
