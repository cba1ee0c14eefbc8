"""The little that lasts between calls. It rides in the reply's metadata, so a host keeps it."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage
from pydantic import ValidationError
from pydantic_core import to_jsonable_python

from ttgraph.nodes.state import Data, Outcome, Pending, Run, State, items_of, plain, typed
from ttgraph.plans import Query
from ttgraph.reading import Topic

METADATA_KEY = "ttgraph"
FORMAT_VERSION = 1
MAX_INTENTS = 5
MAX_TOPICS = 8
HEAD_ROWS = 10
MAX_CHARACTERS = 600
MAX_SQL_CHARACTERS = 20_000


@dataclass(frozen=True)
class Carried:
    version: int = FORMAT_VERSION
    turn: int = 0
    conversation: str = ""
    intents: tuple[str, ...] = ()
    topics: tuple[Topic, ...] = ()
    """Questions that a follow-up may build on, oldest first."""
    last_result: str = ""
    """The last root's result, folded."""
    report: str = ""
    """The last `report` input, which a host's state may send again with every message."""
    report_said: str = ""
    """The message that came with it."""
    pending: Pending | None = None
    unplanned: Query | None = None
    """The query of the last answer, if it has no plan to make it from again."""


def carried_by(messages: Sequence[BaseMessage]) -> Carried:
    """What our latest reply among `messages` carries."""
    for message in reversed(messages):
        found = message.response_metadata.get(METADATA_KEY)
        if found:
            try:
                return typed(Carried, found)
            except ValidationError:
                break
    return Carried()


def reply_message(state: State) -> AIMessage:
    """The message that ends a run."""
    run, outcome = typed(Run, state["run"]), typed(Outcome, state["outcome"])
    before = typed(Carried, state["carried"])
    carried = replace(
        before,
        turn=state["turn"],
        conversation=run.conversation,
        intents=(*before.intents, run.intent)[-MAX_INTENTS:],
        pending=outcome.pending,
    )
    about: Data = {
        "status": outcome.status,
        "intent": run.intent,
        "state": (state["detection"] or {}).get("state"),
        "trace_id": run.trace_id,
        "files": outcome.files,
    }
    if outcome.status == "answered" and run.intent in ("question", "chart"):
        [item] = items_of(state).values()
        if item.query and item.filled and item.filled.result:
            rows = item.filled.result.rows[:HEAD_ROWS]
            head = _as_json([list(map(_short, row)) for row in rows])
            whole = len(item.filled.result.rows) <= HEAD_ROWS and not item.filled.result.truncated
            topic = Topic(run.text[:MAX_CHARACTERS], item.query.plan, head, whole)
            folded = f"{item.filled.reading or run.text}\nSQL: {item.query.sql}"
            carried = replace(
                carried,
                topics=(*carried.topics, topic)[-MAX_TOPICS:],
                unplanned=item.query
                if not item.query.plan and len(item.query.sql) <= MAX_SQL_CHARACTERS
                else None,
                last_result=folded if len(folded) <= 2 * MAX_CHARACTERS else "",
            )
            about |= {"sql": item.query.sql, "source": item.query.source}
    elif outcome.status == "answered" and run.stage:
        [item] = items_of(state).values()
        carried = replace(carried, last_result=outcome.text[: 2 * MAX_CHARACTERS])
        if item.query:
            topic = Topic(item.request.text[:MAX_CHARACTERS], item.query.plan)
            carried = replace(carried, topics=(*carried.topics, topic)[-MAX_TOPICS:])
    elif _is_left_open(outcome, run, carried):
        topic = Topic(run.text[:MAX_CHARACTERS], None, answered=False)
        carried = replace(carried, topics=(*carried.topics, topic)[-MAX_TOPICS:])
    metadata = _as_json(plain(carried) | about)
    # A tool's question and the reply that follows share a trace id, and must not share this one.
    message_id = outcome.message_id or f"ttgraph-{uuid.uuid4().hex}"
    return AIMessage(outcome.text, id=message_id, response_metadata={METADATA_KEY: metadata})


def _is_left_open(outcome: Outcome, run: Run, carried: Carried) -> bool:
    """Whether a question on the data got no answer, so that what follows it has none to edit."""
    if run.intent in ("question", "chart"):
        return outcome.status in ("failed", "clarify")
    may_be_one = bool(carried.topics and (run.stage or run.intent == "chat"))
    return outcome.status == "failed" and may_be_one


def _as_json(value: object) -> Any:
    return to_jsonable_python(value, inf_nan_mode="null", fallback=str)


def _short(value: object) -> object:
    """A cell that a follow-up could name. A long one is left out whole, never cut."""
    too_long = isinstance(value, str) and len(value) > MAX_CHARACTERS
    return None if too_long or isinstance(value, bytes) else value
