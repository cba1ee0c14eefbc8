"""Bring in the user's standing instructions, and the memories that bear on the message."""

from collections.abc import Callable, Mapping
from datetime import date
from typing import TYPE_CHECKING, Any

from ttgraph.nodes.history import history
from ttgraph.nodes.services import Services
from ttgraph.nodes.state import Memories, Run, State, plain, typed
from ttgraph.plans import Occasion
from ttgraph.queries import Ladder

if TYPE_CHECKING:
    from ttgraph.memory import Recalled

FISCAL_YEAR_START = "fiscal_year_start"


def inject_memory(state: State, services: Services) -> State:
    run = typed(Run, state["run"])
    memory = services.memory(run.user)
    facts = memory.facts()
    detection = state["detection"]
    # Recall loads the embedder and the index, so it waits until something can read its result.
    if not detection or run.intent == "remember" or not (run.intent == "chat" or services.model):
        return {"memories": plain(Memories(facts))}
    recent = history(state["messages"])[-services.settings.context.history_messages :]
    # History has the other half of the state's budget, and already holds the latest turns.
    budget, said = detection["budget"] // 2, [m.text for m in recent if m.type == "human"]
    context = memory.prompt_context(
        run.text, budget, exclude=said if services.model else (), recent=0
    )
    found = [
        {"id": m.id, "text": m.text, "score": m.score, "parts": dict(m.parts), "told": _told(m)}
        for m in context.recalled
    ]
    return {"memories": plain(Memories(facts, context.text, tuple(found)))}


def _told(memory: "Recalled") -> str:
    """What the user stated. A request such as "revenue by country" states nothing."""
    return memory.told if memory.record.intent not in ("question", "chart", "report") else ""


def occasion_of(as_of: date, facts: Mapping[str, Any], services: Services) -> Occasion:
    """A day, and the start of the fiscal year as the user last gave it."""
    start = facts.get(FISCAL_YEAR_START, services.settings.fiscal_year_start)
    return Occasion(as_of, fiscal_year_start=int(start))


def term_test(ladder: Ladder, occasion: Occasion) -> Callable[[str], bool]:
    """A test of whether the data or the definitions have a term."""

    def knows(term: str) -> bool:
        links = ladder.planner.link(term, occasion)
        return bool(links.tables) and not links.unplaced

    return knows
