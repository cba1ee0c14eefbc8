"""Bring in the user's standing instructions, and the memories that bear on the message."""

import json
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from typing import TYPE_CHECKING, Any

from ttgraph.language import month_name, say
from ttgraph.nodes.messages import history
from ttgraph.nodes.services import ALIAS, Services
from ttgraph.nodes.state import Data, Memories, Run, State, plain, typed
from ttgraph.plans import Occasion
from ttgraph.queries import Ladder

if TYPE_CHECKING:
    from ttgraph.memory import Recalled

FISCAL_YEAR_START = "fiscal_year_start"
MOST_RECALLS = 50
"""Of a report's requests, so many are looked up in memory."""


def inject_memory(state: State, services: Services) -> State:
    run = typed(Run, state["run"])
    if run.above:
        return {}
    facts, detection = services.memory(run.user).facts(), state["detection"]
    # Recall loads the embedder and the index, so it waits until something can read its result.
    is_read = detection and (run.intent == "chat" or run.stage or services.model)
    if not detection or run.intent == "remember" or not is_read:
        return {"memories": plain(Memories(facts, recalled=_standing(facts, run.language)))}
    recent = history(state["messages"])[-services.settings.context.history_messages :]
    said = [m.text for m in recent if m.type == "human"] if services.model else []
    # History has the other half of the state's budget, and already holds the latest turns.
    return {"memories": plain(recall([run.text], run, services, detection["budget"] // 2, said))}


def recall(
    texts: Sequence[str],
    run: Run,
    services: Services,
    budget: int | None = None,
    exclude: Sequence[str] = (),
) -> Memories:
    """The user's facts, and the memories that bear on any of `texts`."""
    memory, facts = services.memory(run.user), services.memory(run.user).facts()
    if budget is None:
        budget = services.settings.conversation.new_conversation_budget
    # A turn's summary quotes its figures, so under a limit only turns under the same one return.
    where = {"$or": [{"intent": None}, limit_mark(run)]} if run.within else None
    lines: list[str] = []
    found: dict[str, Data] = {}
    for text in list(dict.fromkeys(texts))[:MOST_RECALLS]:
        context = memory.prompt_context(text, budget, where=where, exclude=exclude, recent=0)
        lines += context.text.splitlines()
        for m in context.recalled:
            entry = {"id": m.id, "text": m.text, "score": m.score, "parts": dict(m.parts)}
            found.setdefault(m.id, entry | {"told": _told(m)})
    text = "\n".join(dict.fromkeys(lines))
    return Memories(facts, text, (*found.values(), *_standing(facts, run.language)), budget)


def limit_mark(run: Run) -> dict[str, str]:
    """The metadata that tell which rows a stored turn was about."""
    return {"within": json.dumps(run.within, sort_keys=True)} if run.within else {}


def _standing(facts: Mapping[str, Any], language: str) -> tuple[Data, ...]:
    """Each fact as a recalled memory. Facts are not ranked: they hold in every run."""
    return tuple(
        {"id": key, "text": fact_in_words(key, v, language), "score": 1.0, "parts": {}, "told": ""}
        for key, v in facts.items()
    )


def fact_in_words(key: str, value: Any, language: str) -> str:
    if key == FISCAL_YEAR_START:
        return say(language, "used_fiscal_year_start", month=month_name(int(value), language))
    if key.startswith(ALIAS):
        return say(language, "used_alias", key=key.removeprefix(ALIAS), value=value)
    return f"{key}: {value}"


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
