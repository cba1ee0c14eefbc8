"""What all users of one folder share in a process: the store, the embedder and the indexes."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from ttgraph.errors import ModelError, StoreError
from ttgraph.memory import feedback, identity
from ttgraph.memory.chroma import open_chroma
from ttgraph.memory.features import scene_of
from ttgraph.memory.filters import Test
from ttgraph.memory.recalled import Recalled
from ttgraph.memory.record import KNOWLEDGE
from ttgraph.memory.store import Store
from ttgraph.models import Embedder, open_embedder, say_keywords_only, without_host
from ttgraph.settings import MemorySettings

if TYPE_CHECKING:
    from langchain_core.embeddings import Embeddings

    from ttgraph.memory.index import Index
    from ttgraph.memory.relevance import Nearest
    from ttgraph.memory.shelf import Flags, Shelf

    EmbedderSpec = str | Path | Embeddings | Embedder | None

_SHELVES = 128
_RETRY_SECONDS = 30


@dataclass(frozen=True)
class Search:
    """One recall."""

    query: str
    """What it is about."""
    limit: float
    """The most memories to give."""
    now: datetime
    """What ages count from."""
    max_tokens: int | None = None
    """The most tokens of text to give."""
    test: Test | None = None
    """Which memories may be given."""
    source: str = "both"
    """memories, knowledge or both."""
    participants: Sequence[str] = ()
    """Who is speaking, and to whom."""


class Library:
    """Numpy, Chroma and a named embedder are loaded at the first search, and not before."""

    def __init__(
        self, folder: Path, settings: MemorySettings, spec: EmbedderSpec, rebuild: bool
    ) -> None:
        self.settings = settings
        self.store = Store(folder)
        self._spec = spec
        self._chroma = open_chroma(folder, settings.server)
        self._opening = threading.Lock()
        self._shelf = lru_cache(_SHELVES)(self._new_shelf)
        self._retry_at = 0.0
        try:
            if rebuild:
                self.rebuild()
            else:
                self._check_embedder()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._shelf.cache_clear()
        self._chroma.close()
        self.store.close()

    def search(self, user: str, search: Search) -> list[Recalled]:
        if not search.limit or not self.store.revision(user):
            return []
        from ttgraph.memory.query import read_query
        from ttgraph.memory.relevance import weigh
        from ttgraph.memory.scoring import Ranking

        with self._current_shelf(user) as shelf:
            allowed = _allowed(shelf, search)
            if not allowed.any():
                return []
            people = [name for name in shelf.people if isinstance(name, str)]
            query = read_query(search.query, people, search.now.date())
            nearest = self._nearest(shelf, query.subject, allowed)
            evidence = weigh(shelf, query, nearest, search.participants, self.settings)
            scene, shifts = (
                scene_of(query.subject, self.settings),
                feedback.shifts(self.store, user),
            )
            ranking = Ranking(shelf, evidence, allowed, scene, search.now, shifts, self.settings)
            return ranking.best(search.limit, search.max_tokens)

    def rebuild(self) -> int:
        """Embed every user's records again, into a new index. Gives how many there are."""
        self._drop_index()
        with self.store.transaction():
            self.store.clear_vectors()
            self.store.set_property(identity.PROPERTY, None)
            self.store.set_property("epoch", None)
        users = self.store.users()
        if index := self._index:
            for user in users:
                index.catch_up(user)
        self.store.scrub()
        return sum(map(self.store.count, users))

    def erase(self, user: str) -> None:
        """After all of a user's records are gone, let go of what was made from them."""
        self._shelf.cache_clear()
        self._drop_index(user)

    def _drop_index(self, user: str | None = None) -> None:
        if not self.settings.server:
            self._chroma.erase()
        elif self.store.property("epoch"):
            from ttgraph.memory.index import collection_name

            with self._chroma.session():
                self._chroma.drop(collection_name(self.store, user))

    def _check_embedder(self) -> None:
        """Notice another embedder on opening. The one that the store names is not loaded for it."""
        if isinstance(self._spec, str | Path):
            name, recorded = without_host(str(self._spec)), self.store.property(identity.PROPERTY)
            if name.lower() == "none" or (recorded and recorded["name"] == name):
                return
            if not recorded:
                identity.confirm(self.store, name, None)
                return
        if embedder := open_embedder(self._spec):
            identity.confirm(self.store, embedder.identity, identity.probe(embedder))

    @cached_property
    def _index(self) -> Index | None:
        from ttgraph.memory.index import Index

        embedder = open_embedder(self._spec)
        return Index(self.store, self._chroma, embedder) if embedder else None

    def _new_shelf(self, user: str) -> tuple[Shelf, threading.Lock]:
        from ttgraph.memory.shelf import Shelf

        return Shelf(user, self.settings.episode_minutes * 60), threading.Lock()

    @contextmanager
    def _current_shelf(self, user: str) -> Iterator[Shelf]:
        with self._opening:
            shelf, lock = self._shelf(user)
        with lock:
            shelf.catch_up(self.store, self.store.revision(user))
            yield shelf

    def _nearest(self, shelf: Shelf, query: str, allowed: Flags) -> Nearest | None:
        """None if there is no embedder, or if it or Chroma is out of order for now."""
        if not query.strip() or time.monotonic() < self._retry_at or not self._index:
            return None
        try:
            nearest = self._index.nearest(shelf, query, allowed, self.settings.neighbours)
        except (ModelError, StoreError) as error:
            if not self._retry_at:
                say_keywords_only(error)
            self._retry_at = time.monotonic() + _RETRY_SECONDS
            return None
        self._retry_at = 0.0
        return nearest


def _allowed(shelf: Shelf, search: Search) -> Flags:
    allowed: Flags = shelf.layout.columns["alive"].copy()
    if search.source != "both":
        knowledge = shelf.layout.columns["kind"] == shelf.kinds.get(KNOWLEDGE, -1)
        allowed &= knowledge == (search.source == "knowledge")
    if search.test:
        places = allowed.nonzero()[0].tolist()
        allowed[places] = [search.test(shelf.record(place)) for place in places]
    return allowed
