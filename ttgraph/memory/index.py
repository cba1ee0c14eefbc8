"""The vector index: one Chroma collection for each user, kept level with the records.

Vectors are also kept in the store, so a lost or doubted index is refilled without embedding.
"""

import hashlib
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ttgraph.language import language_of
from ttgraph.memory import identity
from ttgraph.memory.chroma import Chroma
from ttgraph.memory.features import said
from ttgraph.memory.record import from_json
from ttgraph.memory.relevance import Nearest
from ttgraph.memory.shelf import Flags, Shelf
from ttgraph.memory.store import Store
from ttgraph.models import Embedder

_BATCH = 1_000
_MOST_NAMED = 5_000
"""Up to this many, the memories that a filter allows are named to Chroma."""
_TRANSLATION = ("My dog likes to swim in the lake.", "我的狗喜欢在湖里游泳。")
_UNDERSTOOD = 0.6


def collection_name(store: Store, user: str | None = None) -> str:
    """A user's collection or, without a user, the start of all this store's collections."""
    owner = hashlib.sha256(user.encode()).hexdigest()[:32] if user else ""
    return f"ttgraph-{store.property('epoch')}-{owner}"


class Index:
    """Finds the memories nearest in meaning."""

    def __init__(self, store: Store, chroma: Chroma, embedder: Embedder) -> None:
        self._store, self._chroma, self._embedder = store, chroma, embedder
        self._epoch = ""
        self._embedded: dict[str, int] = {}

    def nearest(self, shelf: Shelf, query: str, allowed: Flags, count: int) -> Nearest:
        """The `count` allowed memories nearest to `query`."""
        self._embed_new(shelf.user, shelf.revision)
        vector = self._embedder.embed_query(query)
        ids = None
        if not allowed.all() and allowed.sum() <= _MOST_NAMED:
            ids = [str(revision) for revision in shelf.layout.columns["revision"][allowed]]
        with self._chroma.session():
            name = self._level(shelf.user, shelf.revision)
            if ids and self._chroma.checked[name] > shelf.revision:
                ids = None  # Another process may have removed some of them since.
            found = self._chroma.collection(name).query(
                query_embeddings=vector[None], ids=ids, n_results=count, include=["distances"]
            )
        places = shelf.places_of(map(int, found["ids"][0]))
        # Chroma gives distances, and in a cosine space that is 1 less the similarity.
        similarities = np.clip(1 - np.array((found["distances"] or [[]])[0]), -1, 1)
        understood = language_of(query) == "en" or self._knows_chinese
        return Nearest(places[places >= 0], similarities[places >= 0], understood)

    def catch_up(self, user: str) -> None:
        """Bring a user's collection level with the records."""
        revision = self._store.revision(user)
        self._embed_new(user, revision)
        with self._chroma.session():
            self._level(user, revision)

    @cached_property
    def _knows_chinese(self) -> bool:
        english, chinese = self._embedder.embed(_TRANSLATION)
        return bool(english @ chinese >= _UNDERSTOOD)

    def _embed_new(self, user: str, revision: int) -> None:
        """Embedding is slow, so it holds no lock, and each batch is saved as it is done."""
        if self._store.property("epoch") != self._epoch:
            probe = identity.probe(self._embedder)
            self._epoch = identity.confirm(self._store, self._embedder.identity, probe)
            self._embedded.clear()
        after = self._embedded.get(user, 0)
        while after < revision and (rows := self._store.unembedded(user, after, _BATCH)):
            vectors = self._embedder.embed([said(from_json(body)) for _, body in rows])
            pairs = zip(rows, vectors.astype("<f4"), strict=True)
            with self._store.transaction():
                if self._store.property("epoch") == self._epoch:
                    self._store.put_vectors((row[0], vector.tobytes()) for row, vector in pairs)
            after = rows[-1][0]
        self._embedded[user] = max(revision, self._embedded.get(user, 0))

    def _level(self, user: str, revision: int) -> str:
        """Inside a session, write to the collection whatever it lacks up to `revision`."""
        name, chroma = collection_name(self._store, user), self._chroma
        if name not in chroma.checked:
            noted = chroma.collection(name).metadata or {}
            ahead = noted.get("revision", 0) > self._store.revision(user)
            if ahead or noted.get("count", 0) != chroma.collection(name).count():
                # The records were restored from a backup, or a write to a server was cut short.
                chroma.drop(name)
                noted = {}
            chroma.checked[name] = noted.get("revision", 0)
        if chroma.checked[name] < revision:
            with chroma.changing():
                self._write(name, user, chroma.checked[name], revision)
            chroma.checked[name] = revision
        return name

    def _write(self, name: str, user: str, after: int, until: int) -> None:
        collection = self._chroma.collection(name)
        removed = self._store.removed(user, after, until)
        for start in range(0, len(removed), _BATCH):
            collection.delete(_ids(removed[start : start + _BATCH]))
        while rows := self._store.vectors(user, after, until, _BATCH):
            revisions, vectors = zip(*rows, strict=True)
            matrix = np.frombuffer(b"".join(vectors), "<f4").reshape(len(rows), -1)
            collection.upsert(_ids(revisions), matrix)
            after = revisions[-1]
        collection.modify(metadata={"revision": until, "count": collection.count()})


def _ids(revisions: Sequence[int]) -> list[str]:
    return [str(revision) for revision in revisions]
