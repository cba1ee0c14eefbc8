"""Put a question to the user through an interrupt, and take the reply as their next message."""

from collections.abc import Sequence

from langchain_core.messages import HumanMessage
from langgraph.config import get_config
from langgraph.types import interrupt

from ttgraph.language import say
from ttgraph.nodes.remember import remember
from ttgraph.nodes.services import Services
from ttgraph.nodes.state import Data, Outcome, Pending, State, ending, plain, typed
from ttgraph.plans import Declined
from ttgraph.semantics import Meaning

WAYS = ""
"""In a pending question's data: the join behind each reading, and the words that were asked."""


def asking(declined: Declined, language: str, text: str, ways: Sequence[Meaning] = ()) -> State:
    """The update that asks the user to choose among close readings."""
    readings = declined.readings
    listed = "\n".join(f"{number}. {reading}" for number, reading in enumerate(readings, 1))
    plans: Data = dict(zip(readings, declined.plans, strict=False))
    if declined.ways:
        plans[WAYS] = {"question": text, **dict(zip(readings, map(plain, ways), strict=False))}
    question = f"{say(language, 'which_reading')}\n\n{listed}"
    return ending("clarify", question, pending=Pending("reading", readings, plans))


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
    return {"messages": [*remember(state, services)["messages"], HumanMessage(text)]}
