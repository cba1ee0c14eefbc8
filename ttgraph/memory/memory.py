"""One user's memory."""

from __future__ import annotations

import copy
import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from types import EllipsisType
from typing import TYPE_CHECKING, Any, Literal, Self

from ttgraph.errors import InputError
from ttgraph.memory import claims, compose, erasing, feedback, transfer, turns
from ttgraph.memory.events import event_summaries
from ttgraph.memory.filters import compile_where
from ttgraph.memory.library import Library, Search
from ttgraph.memory.recalled import PromptContext, Recalled
from ttgraph.memory.record import CONVERSATION, FACT, SUMMARY, Record, When, as_time, checked_name
from ttgraph.settings import MemorySettings

if TYPE_CHECKING:
    from langgraph.store.base import BaseStore

    from ttgraph.memory.library import EmbedderSpec

DEFAULT_USER = "default"
_LOOK_BACK = 2_000
"""How many of the latest records are searched for known values, or clustered unasked."""
_CORRECTABLE = 50


class Memory:
    """What one user has said and been told. Threads and processes may share a folder.

    `embedder` overrides the one in `settings`; None matches by keywords only. `rebuild` embeds
    everything again, which is how a store changes its embedder.
    """

    def __init__(
        self,
        folder: str | Path,
        user: str | None = DEFAULT_USER,
        settings: MemorySettings | None = None,
        embedder: EmbedderSpec | EllipsisType = ...,
        *,
        rebuild: bool = False,
    ) -> None:
        if settings is None:
            from ttgraph.models import embedder_of
            from ttgraph.settings import Settings

            everything = Settings()
            settings = everything.memory
            embedder = embedder_of(everything) if embedder is ... else embedder
        self._user = _checked_user(user)
        self._settings = settings
        spec = settings.embedder if embedder is ... else embedder
        self._library = Library(Path(folder).expanduser().resolve(), settings, spec, rebuild)
        self._store = self._library.store

    @property
    def user(self) -> str:
        """Whose memory this is."""
        return self._user

    def for_user(self, user: str | None) -> Self:
        """Another user's memory in the same folder. It costs nothing, and closes with this one."""
        view = copy.copy(self)
        view._user = _checked_user(user)
        return view

    def as_store(self) -> BaseStore:
        """Every user's memory in this folder, as a LangGraph store. It closes with this one."""
        from ttgraph.memory.base_store import MemoryStore

        return MemoryStore(self._library)

    def close(self) -> None:
        """Let go of the folder."""
        self._library.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def add(
        self,
        text: str,
        id: str | None = None,
        speaker: str | None = None,
        at: When = None,
        kind: str | None = None,
        importance: float | None = None,
        pinned: bool = False,
        metadata: Mapping[str, Any] | None = None,
        *,
        listener: str | None = None,
        replaces: str | None = None,
    ) -> str:
        """Store a memory and give its id. An id that is in use is overwritten."""
        values = {"text": text, "id": compose.new_id() if id is None else id, "at": at}
        about = {"speaker": speaker, "listener": listener, "kind": kind, "replaces": replaces}
        record = compose.note(
            {**values, **about, "importance": importance, "pinned": pinned, "metadata": metadata}
        )
        if record.replaces:
            self.get(record.replaces)
        elif claims.is_correction(record.text):
            latest = self._store.records(self._user, last=_CORRECTABLE)
            record = replace(record, replaces=claims.corrected_by(record, latest))
        self._put(record, keep_time=at is None)
        return record.id

    def add_turn(
        self,
        user_message: str,
        assistant_message: str,
        tool_calls: Iterable[Any] = (),
        metadata: Mapping[str, Any] | None = None,
        *,
        id: str | None = None,
        at: When = None,
        intent: str | None = None,
        trace_id: str | None = None,
        entities: Iterable[str] | Mapping[str, Any] = (),
        summary: str | None = None,
    ) -> str:
        """Store a turn as a bounded summary, and give its id. One id is stored once.

        A tool call is a name, or a mapping with `name`, `args` and perhaps `result`.
        """
        asked, answered = turns.text_of(user_message), turns.text_of(assistant_message)
        limit = self._settings.summary_characters
        text = turns.shorten(turns.text_of(summary), limit) or turns.summarise(
            asked, answered, limit
        )
        values = {"text": text, "id": compose.new_id() if id is None else id, "at": at}
        about = {"intent": intent, "trace_id": trace_id, "metadata": metadata}
        record = compose.turn(asked, answered, tool_calls or (), entities or (), values | about)
        self._put(record, keep_time=at is None)
        every = self._settings.consolidate_every
        if every and self._store.count(self._user, CONVERSATION) % every == 0:
            self._consolidate(record.at, _LOOK_BACK)
        return record.id

    def set_fact(self, key: str, value: Any, text: str = "") -> str:
        """Store a named value, which supersedes the last of that name. `text` puts it in words."""
        values = {"id": compose.new_id(), "kind": FACT, "claims": [(key, value, "fact", None)]}
        record = compose.note({**values, "text": text or f"{key}: {value}", "importance": 0.8})
        with self._store.transaction():
            current = self._current_facts().get(record.claims[0].name)
            if current and current.claims == record.claims:
                return current.id
            self._store.put(self._user, record)
        return record.id

    def facts(self) -> dict[str, Any]:
        """The current value of each fact."""
        return {key: record.claims[0].value for key, record in self._current_facts().items()}

    def known_values(self, name: str) -> list[claims.KnownValue]:
        """What is known for an argument such as `order_id`: the user's own first, then newest."""
        latest = self._store.with_claims(self._user, _LOOK_BACK)
        records = {record.id: record for record in (*self._current_facts().values(), *latest)}
        own = (None, "user", self._user.lower())
        said = [r for r in records.values() if (r.speaker and r.speaker.lower()) in own]
        return claims.known_values(sorted(said, key=lambda record: record.at), name)

    def recall(
        self,
        query: str,
        limit: int | None = 8,
        max_tokens: int | None = None,
        now: When = None,
        where: Mapping[str, Any] | None = None,
        *,
        source: Literal["memories", "knowledge", "both"] = "both",
        speaker: str | None = None,
        listener: str | None = None,
    ) -> list[Recalled]:
        """The memories that bear on `query`, best first. No record changes."""
        if source not in ("memories", "knowledge", "both"):
            raise InputError(f"{source!r} is no source.", "Give memories, knowledge or both.")
        _check_counts(limit=limit, max_tokens=max_tokens)
        search = Search(
            turns.text_of(query),
            math.inf if limit is None else limit,
            as_time(now),
            max_tokens,
            compile_where(where) if where else None,
            source,
            [name for name in (speaker, listener) if name],
        )
        return self._library.search(self._user, search)

    def get_context_for_prompt(self, query: str, max_tokens: int = 1200, **options: Any) -> str:
        """The text of `prompt_context`, which takes the same arguments."""
        return self.prompt_context(query, max_tokens, **options).text

    def prompt_context(
        self,
        query: str,
        max_tokens: int = 1200,
        *,
        now: When = None,
        where: Mapping[str, Any] | None = None,
        exclude: Iterable[str] = (),
        recent: int | None = None,
    ) -> PromptContext:
        """Facts, related knowledge and memories, and the `recent` last turns, within the budget.

        `exclude` holds what the prompt already has: ids, or the texts of the user's messages.
        """
        from ttgraph.memory import prompt

        _check_counts(max_tokens=max_tokens, recent=recent)
        test = compile_where(where) if where else None
        search = Search(turns.text_of(query), math.inf, as_time(now), test=test)
        known = {exclude} if isinstance(exclude, str) else set(exclude)
        recent = self._settings.prompt_turns if recent is None else recent
        found, last_turns = prompt.gather(self._library, self._user, search, known, recent)
        facts = [record for record in self._current_facts().values() if record.id not in known]
        return prompt.render(search.query, facts, found, last_turns, max_tokens)

    def feedback(self, recalled: Recalled, useful: bool) -> dict[str, float]:
        """Mark a recalled memory useful or not. Gives this user's weights as they now are."""
        self.get(recalled.id)
        feedback.learn(self._store, self._user, recalled.parts, useful, self._settings)
        shifts = feedback.shifts(self._store, self._user)
        return {name: weight + shifts.get(name, 0) for name, weight in self._settings.weights}

    def records(self, where: Mapping[str, Any] | None = None) -> list[Record]:
        """This user's memories, oldest first."""
        return list(filter(compile_where(where or {}), self._store.records(self._user)))

    def get(self, id: str) -> Record:
        """The memory with this id."""
        record = self._store.get(self._user, checked_name(id, "memory's id"))
        if record is None:
            raise InputError(
                f"The user {self._user!r} has no memory {id!r}.",
                "See the ids with `ttgraph memory list`.",
            )
        return record

    def edit(self, id: str, text: str) -> None:
        """Replace a memory's text. The old text is erased."""
        with self._store.transaction():
            record = self.get(id)
            if record.kind == FACT and record.claims:
                raise InputError(
                    f"{id} is a fact, and new words would not change its value.",
                    "State the fact again, or forget it.",
                )
            self._store.put(self._user, compose.edited(record, text))
            erasing.unquote(self._store, self._user, [record], text)
        self._store.scrub()

    def pin(self, id: str, pinned: bool = True) -> None:
        """Boost a memory and keep it from ageing, or undo that."""
        with self._store.transaction():
            self._store.put(self._user, replace(self.get(id), pinned=bool(pinned)))

    def forget(self, *ids: str) -> None:
        """Erase memories from the disk, with the summaries and replies that quote them.

        All go, or none.
        """
        with self._store.transaction():
            erasing.forget(self._store, self._user, [self.get(id) for id in ids])
        self._store.scrub()

    def forget_all(self) -> int:
        """Erase all that is kept about this user. Gives how many memories there were."""
        with self._store.transaction():
            ids = [record.id for record in self._store.records(self._user)]
            self._store.remove(self._user, ids)
            feedback.reset(self._store, self._user)
        self._store.scrub()
        self._library.erase(self._user)
        return len(ids)

    def consolidate(self, now: When = None) -> list[Record]:
        """Cluster old, related memories into event summaries, and give the new summaries."""
        return self._consolidate(now, -1)

    def export(self, path: str | Path) -> int:
        """Write this user's memories to a JSON Lines file. Gives how many."""
        if Path(path).resolve().is_relative_to(self._store.path.parent):
            raise InputError(f"{path} is inside the memory's own folder.", "Name another place.")
        records = self.records()
        transfer.write_file(Path(path), records)
        return len(records)

    def import_(self, path: str | Path) -> int:
        """Add the memories in a JSON Lines file: all, or none. Gives how many it holds."""
        records = transfer.read_file(Path(path))
        with self._store.transaction():
            for record in records:
                self._store.put(self._user, record)
        return len(records)

    def rebuild(self) -> int:
        """Make the index again from every user's records. Gives how many there are."""
        return self._library.rebuild()

    def _put(self, record: Record, keep_time: bool) -> None:
        with self._store.transaction():
            old = self._store.get(self._user, record.id)
            if old and keep_time and old.text == record.text:
                record = replace(record, at=old.at)
            self._store.put(self._user, record)

    def _current_facts(self) -> dict[str, Record]:
        facts = self._store.records(self._user, FACT)
        return {r.claims[0].name: r for r in facts if r.claims and r.claims[0].origin == "fact"}

    def _consolidate(self, now: When, last: int) -> list[Record]:
        with self._store.transaction():
            records = self._store.records(self._user, SUMMARY)
            records += self._store.records(self._user, last=last)
            summaries = event_summaries(records, as_time(now), self._settings)
            for summary in summaries:
                self._store.put(self._user, summary)
        return summaries


def _checked_user(user: str | None) -> str:
    return DEFAULT_USER if user is None else checked_name(user, "user's name")


def _check_counts(**counts: int | None) -> None:
    for name, count in counts.items():
        if count is not None and (not isinstance(count, int) or count < 0):
            raise InputError(f"{name} is {count!r}.", "Give a whole number, 0 or more.")
