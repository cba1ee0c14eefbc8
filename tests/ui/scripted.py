"""The command line with a scripted model and one tool. Files in its folder tell what it did."""

import time
from pathlib import Path

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessageChunk
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from langchain_core.tools import tool

from ttgraph import Agent
from ttgraph.cli import main, options


@tool
def cancel_order(order_id: str) -> str:
    """Cancel an order."""
    with Path("cancelled").open("a") as file:
        print(order_id, file=file)
    return "Cancelled."


class Halting(BaseChatModel):
    """In a chat it stops after its first words, until there is a file named `go-on`."""

    has_tools: bool = False

    @property
    def _llm_type(self):
        return "halting"

    def bind_tools(self, tools, **_):
        return Halting(has_tools=True)

    def _generate(self, messages, stop=None, run_manager=None, **_):
        first, *rest = (chunk.message for chunk in self._stream(messages))
        return ChatResult(generations=[ChatGeneration(message=sum(rest, first))])

    def _stream(self, messages, stop=None, run_manager=None, **_):
        if messages[-1].type == "tool":
            yield _chunk("The order is cancelled.")
        elif self.has_tools and "A-1001" in messages[-1].text:
            call = {"name": "cancel_order", "args": '{"order_id": "A-1001"}', "id": "1", "index": 0}
            yield _chunk("", tool_call_chunks=[call])
        elif "wholesome" in messages[-1].text:
            yield _chunk("SELECT COUNT(*) FROM trips WHERE origin <> 'Oslo'")
        else:
            yield _chunk("First words")
            while not Path("go-on").exists():
                time.sleep(0.05)
            yield _chunk(", then ![a](/b) <b>the rest</b>.")


def _chunk(text, **more):
    return ChatGenerationChunk(message=AIMessageChunk(text, **more))


if __name__ == "__main__":
    options.open_agent = lambda given: Agent(**given, model=Halting(), tools=[cancel_order])
    main()
