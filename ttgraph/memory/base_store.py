"""Memory as a LangGraph store, for `compile(store=...)` and for tools such as langmem's."""

import asyncio
import json
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from langgraph.store.base import (
    BaseStore,
    GetOp,
    Item,
    ListNamespacesOp,
    MatchCondition,
    Op,
    PutOp,
    Result,
    SearchItem,
    SearchOp,
    get_text_at_path,
)

from ttgraph.errors import InputError
from ttgraph.memory import compose, erasing
from ttgraph.memory.filters import compare
from ttgraph.memory.library import Library, Search
from ttgraph.memory.record import ITEM, Record, as_time, plain

Namespace = tuple[str, ...]

MEMORIES = "memories"
"""Beside a user's name, this label makes a namespace part of that user's memory."""
_SHARED = "store:"
"""Begins the name under which any other namespace is kept, apart from every user."""


class MemoryStore(BaseStore):
    """A view of all the users in one memory folder. `Memory.as_store()` makes it."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._store = library.store

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        ops = list(ops)
        # As in LangGraph's own stores, a batch's reads do not see its writes.
        results = [self._read(op) for op in ops]
        writes = [op for op in ops if isinstance(op, PutOp)]
        if writes:
            with self._store.transaction():
                erased = [self._write(op) for op in writes]
            if any(erased):
                self._store.scrub()
        return results

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await asyncio.to_thread(self.batch, list(ops))

    def _read(self, op: Op) -> Result:
        if isinstance(op, GetOp):
            user, id = _place(op.namespace, op.key)
            record = self._store.get(user, id)
            return Item(**_item(user, record)) if record else None
        if isinstance(op, SearchOp):
            return self._search(op)[op.offset : op.offset + op.limit]
        return self._namespaces(op) if isinstance(op, ListNamespacesOp) else None

    def _write(self, op: PutOp) -> bool:
        """Whether something was erased."""
        user, id = _place(op.namespace, op.key)
        old = self._store.get(user, id)
        if op.value is None:
            erasing.forget(self._store, user, [old] if old else [])
            return old is not None
        value, now = plain(dict(op.value), "value"), as_time(None)
        parts = [get_text_at_path(value, path) for path in op.index] if op.index else value
        text = "\n".join(_texts(parts)).strip() or json.dumps(value, ensure_ascii=False)
        created = _item(user, old)["created_at"] if old else now
        kept = {"namespace": op.namespace, "key": op.key, "value": value, "created": created}
        metadata = {ITEM: kept | {"indexed": op.index is not False}}
        record = compose.note({"id": id, "text": text, "at": now, "metadata": metadata})
        self._store.put(user, replace(record, pinned=bool(old and old.pinned)))
        return False

    def _search(self, op: SearchOp) -> list[SearchItem]:
        found: list[SearchItem] = []
        for user in self._users(op.namespace_prefix):
            records = {
                record.id: record
                for record in reversed(self._store.records(user))
                if (item := _item(user, record))["namespace"][: len(op.namespace_prefix)]
                == tuple(op.namespace_prefix)
                and _matches(item["value"], op.filter or {})
            }
            scores = self._scores(user, records, op) if op.query else {}
            found += [
                SearchItem(**_item(user, r), score=scores.get(id)) for id, r in records.items()
            ]
        found.sort(key=lambda item: item.updated_at, reverse=True)
        return sorted(found, key=lambda item: math.inf if item.score is None else -item.score)

    def _scores(self, user: str, records: Mapping[str, Record], op: SearchOp) -> dict[str, float]:
        def is_wanted(record: Record) -> bool:
            return record.id in records and _kept(record).get("indexed", True)

        search = Search(op.query or "", op.offset + op.limit, as_time(None), test=is_wanted)
        # Each user's best match has a relevance of 1, so unrelated ones must not count as such.
        return {
            each.id: each.score if each.related else 0.0
            for each in self._library.search(user, search)
        }

    def _users(self, prefix: Namespace) -> list[str]:
        """Those who may have items under `prefix`."""
        if len(prefix) > 1 and MEMORIES in prefix[:2]:
            return [_place(prefix, "")[0]]
        if not prefix or prefix[0] == MEMORIES:
            return self._store.users()
        start = _SHARED + ".".join(prefix)
        return [u for u in self._store.users() if u.startswith(start) or u == prefix[0]]

    def _namespaces(self, op: ListNamespacesOp) -> list[Namespace]:
        spaces = {
            _item(user, record)["namespace"]
            for user in self._store.users()
            for record in self._store.records(user)
        }
        wanted = (s for s in spaces if all(_fits(s, test) for test in op.match_conditions or ()))
        return sorted({space[: op.max_depth] for space in wanted})[op.offset : op.offset + op.limit]


def _place(namespace: Namespace, key: str) -> tuple[str, str]:
    """The user and the id under which an item is kept."""
    if len(namespace) < 2 or MEMORIES not in namespace[:2]:
        return _SHARED + ".".join(namespace), key
    user = namespace[1] if namespace[0] == MEMORIES else namespace[0]
    if user.startswith(_SHARED):
        raise InputError(f"A user's name begins with {_SHARED!r}.", "Choose another.")
    is_own = tuple(namespace) == (MEMORIES, user)
    return user, key if is_own else json.dumps([*namespace, key], ensure_ascii=False)


def _kept(record: Record) -> Mapping[str, Any]:
    return record.metadata.get(ITEM) or {}


def _item(user: str, record: Record) -> dict[str, Any]:
    """The fields of an Item. What came in by another door has its text as `content`."""
    kept = _kept(record)
    return {
        "namespace": tuple(kept.get("namespace") or (MEMORIES, user)),
        "key": kept.get("key", record.id),
        "value": kept.get("value", {"content": record.text}),
        "created_at": as_time(kept.get("created") or record.at),
        "updated_at": record.at,
    }


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _texts(inner)
    elif value is not None and not isinstance(value, bool):
        yield str(value)


def _matches(value: Any, wanted: Any) -> bool:
    if not isinstance(wanted, Mapping):
        return bool(value == (list(wanted) if isinstance(wanted, tuple) else wanted))
    return all(
        compare(value, name, inner)
        if name.startswith("$")
        else isinstance(value, dict) and _matches(value.get(name), inner)
        for name, inner in wanted.items()
    )


def _fits(namespace: Namespace, condition: MatchCondition) -> bool:
    size = len(condition.path)
    part = (
        namespace[:size] if condition.match_type == "prefix" else namespace[len(namespace) - size :]
    )
    return size <= len(namespace) and all(
        wanted in ("*", label) for wanted, label in zip(condition.path, part, strict=True)
    )
