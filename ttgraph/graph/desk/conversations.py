"""A user's conversations, with all that it takes to show an answer again and to act on it."""

import secrets
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import cast

from pydantic import ValidationError

from ttgraph.documents import ROWS_FORMATS
from ttgraph.errors import InputError
from ttgraph.graph.desk.cards import Standing, standing_of
from ttgraph.graph.desk.seat import Seat, safe_name
from ttgraph.graph.desk.undating import undated_sql, undated_words
from ttgraph.graph.results import Answer, OnProgress, Trace, answer_of, trace_of
from ttgraph.graph.threads import ThreadInfo
from ttgraph.language import capital, keywords, say
from ttgraph.nodes import State, Status, items_of, plain, table_file, typed
from ttgraph.plans import Plan

MAX_CONVERSATIONS = 1000

_KEPT_STATE = (
    *("run", "job", "placeholders", "outcome", "turn"),
    *("detection", "memories", "frames", "prompts"),
)


@dataclass(frozen=True)
class Exchange:
    """A message and its answer. One from the command line has its texts alone."""

    question: str
    text: str
    """Markdown, with no path of the server in it."""
    id: str = ""
    status: Status = "answered"
    options: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    """Relative to the home."""
    sql: str = ""
    standing: Standing | None = None
    has_table: bool = False
    words: str = ""
    """A placeholder that asks the same of each report's period, if there is one."""
    heading: str = ""
    """For a section with that placeholder."""
    title: str = ""
    """The same with the question's date, for a file's name."""
    subject: str = ""
    """What "why?" would be asked of, if it is a figure that can change."""


class Conversations:
    def __init__(self, seat: Seat) -> None:
        self._seat, self._threads, self._user = seat, seat.threads, seat.user

    @staticmethod
    def new_name() -> str:
        return f"page-{datetime.now():%Y%m%d-%H%M%S}-{secrets.token_hex(6)}"

    def all(self) -> list[ThreadInfo]:
        """Newest first."""
        return self._threads.of_user(self._user)

    def read(self, thread: str, last: int) -> list[Exchange]:
        return [
            typed(Exchange, shown) if shown else Exchange(question, reply)
            for question, reply, shown in self._threads.exchanges(self._user, thread, last)
        ]

    def ask(
        self, thread: str, message: str, on_progress: OnProgress = None, *, replying_to: str = ""
    ) -> None:
        """Answer and keep a message. A reply to an exchange that is not the last is dropped."""
        seat = self._seat
        seat.notice_edits()
        with self._threads.turn(self._user, thread):
            last = self.read(thread, 1)
            if replying_to and [each.id for each in last] != [replying_to]:
                return
            if not last and len(self.all()) >= MAX_CONVERSATIONS:
                raise InputError(
                    f"You have {MAX_CONVERSATIONS:,} conversations, the most that are kept.",
                    "Delete some.",
                )
            answer = seat.agent.ask(
                message, thread, self._user, seat.as_of, source=seat.source, on_progress=on_progress
            )
            [(question, _, _)] = self._threads.exchanges(self._user, thread, 1)
            shown = _exchange(question, answer, seat)
            state = {name: value for name, value in answer._state.items() if name in _KEPT_STATE}
            self._threads.keep_answer(self._user, thread, shown.id, plain(shown), plain(state))

    def delete(self, thread: str) -> None:
        """With its files, and the memories of its turns. Standing instructions stay."""
        home, memory = self._seat.services.home, self._seat.services.memory(self._user)
        with self._threads.turn(self._user, thread):
            for exchange in self.read(thread, sys.maxsize // 2):
                for name in exchange.files:
                    (home / name).unlink(missing_ok=True)
            memory.forget(*(record.id for record in memory.records({"conversation": thread})))
            self._threads.delete(self._user, thread)

    def get(self, exchange: str) -> Exchange:
        return self._stored(exchange)[0]

    def trace(self, exchange: str) -> Trace:
        return trace_of(self._stored(exchange)[1])

    def file(self, exchange: str, file_name: str) -> Path | None:
        paths = (self._seat.services.home / name for name in self.get(exchange).files)
        return next((path for path in paths if path.name == file_name), None)

    def table(self, exchange: str, suffix: str) -> tuple[str, bytes]:
        """A file name, and the answer's whole table as CSV or Excel."""
        if suffix not in ROWS_FORMATS:
            raise InputError(f"A table comes as {' or '.join(ROWS_FORMATS)}.")
        state, services = self._answer(exchange)._state, self._seat.services
        filled = next((item.filled for item in items_of(state).values()), None)
        if filled is None or not (shown := self.get(exchange)).has_table:
            raise InputError("This answer has no table.")
        formatter = services.formatter(state["run"]["language"])
        content = table_file(filled, suffix, services.ladder_of(state).source, formatter)
        return (safe_name(shown.title) or "table") + suffix, content

    def approve(self, exchange: str, by: str) -> None:
        self._review(exchange, lambda answer: self._seat.agent.approve(answer, by), by)

    def withdraw(self, exchange: str) -> None:
        self._review(exchange, self._seat.agent.withdraw, None)

    def _review(self, exchange: str, act: Callable[[Answer], None], by: str | None) -> None:
        act(self._answer(exchange))
        shown = self.get(exchange)
        standing = shown.standing and replace(shown.standing, approved_by=by)
        self._threads.change_answer(self._user, exchange, plain(replace(shown, standing=standing)))

    def _stored(self, exchange: str) -> tuple[Exchange, State]:
        found = self._threads.answer(self._user, exchange)
        if found is None:
            raise InputError("That answer is no longer kept.", "Ask again.")
        return typed(Exchange, found[0]), cast(State, found[1])

    def _answer(self, exchange: str) -> Answer:
        try:
            return answer_of(self._stored(exchange)[1], self._seat.services)
        except ValidationError:
            raise InputError("That answer is from another release.", "Ask again.") from None


def _exchange(question: str, answer: Answer, seat: Seat) -> Exchange:
    text, home = answer.text, seat.services.home
    for path in answer.files:
        for language in ("en", "zh"):
            text = text.replace(say(language, "chart_saved", path=f"`{path}`"), "")
        text = text.replace(str(path), path.name)
    exchange = Exchange(
        question,
        text,
        secrets.token_hex(12),
        answer.status,
        answer.options,
        tuple(p.relative_to(home).as_posix() for p in answer.files if p.is_relative_to(home)),
        answer.sql or "",
        standing_of(answer),
        has_table=bool(answer.rows and answer.columns),
    )
    if not answer.sql or answer.status != "answered":
        return exchange
    [item] = items_of(answer._state).values()
    kind = item.stage or ("chart" if item.filled and item.filled.chart else "")
    plan = Plan.from_json(item.query.plan) if item.query and item.query.plan else None
    planner = seat.services.ladder_of(answer._state).planner
    asked = item.said or item.request.text
    is_whole = bool(keywords(asked)) if item.stage else not item.follows
    if is_whole and answer.source not in ("model", "explicit"):
        words = undated_words(asked, planner, seat.occasion) or asked
        title, heading = capital(asked), capital(words)
    else:
        # Words that lean on earlier ones give way to the query.
        asked = answer.query or answer.sql
        words = (plan and answer.source != "explicit" and undated_sql(plan, planner)) or asked
        labels = [field.label for field in (item.filled.fields if item.filled else ())]
        title = heading = ", ".join(labels or answer.columns)
    # A change is from one period to another.
    can_change = answer.query and plan and plan.period and not item.stage
    return replace(
        exchange,
        words=f"{kind}: {words}" if kind else words,
        heading=heading,
        title=title,
        subject=asked if can_change else "",
    )
