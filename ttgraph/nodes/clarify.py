"""Put a question to the user through an interrupt, and take the reply as their next message."""

from collections.abc import Sequence

from langchain_core.messages import HumanMessage
from langgraph.config import get_config
from langgraph.types import interrupt

from ttgraph.nodes.carried import reply_message
from ttgraph.nodes.services import Services
from ttgraph.nodes.state import Outcome, Pending, State, ending, typed


def asking(question: str, readings: Sequence[str]) -> State:
    """The update that asks the user to choose among `readings`."""
    listed = "\n".join(f"{number}. {reading}" for number, reading in enumerate(readings, 1))
    pending = Pending("reading", tuple(readings))
    return ending("clarify", f"{question}\n\n{listed}", pending=pending)


def can_interrupt() -> bool:
    """Whether the graph, or a host above it, has a checkpointer to resume from."""
    return bool(get_config().get("configurable", {}).get("__pregel_checkpointer"))


def clarify(state: State, services: Services) -> State:
    outcome = typed(Outcome, state["outcome"])
    pending = outcome.pending or Pending("reading")
    reply = interrupt(
        {"kind": pending.kind, "question": outcome.text, "options": list(pending.options)}
    )
    text = ("yes" if reply else "no") if isinstance(reply, bool) else str(reply)
    # From here on it is as if the question had been returned, and the reply sent after it.
    return {"messages": [reply_message(state), HumanMessage(text)]}
