"""Forgetting a memory together with the replies that repeated it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ttgraph.language import keywords, normalise
from ttgraph.memory import lexicon, turns
from ttgraph.memory.features import said
from ttgraph.memory.record import Record
from ttgraph.memory.store import Store

_CODE = re.compile(r"(?=.*\d)(?=.*[a-z]).{4,}|\d{5,}")
"""A word that no other subject would hold by chance, as it might a year or a count."""


def forget(store: Store, user: str, records: Sequence[Record]) -> None:
    store.remove(user, [record.id for record in records])
    unquote(store, user, records)


def unquote(store: Store, user: str, gone: Sequence[Record], kept: str = "") -> None:
    """Take out of the user's turns each reply and each value that repeats one of `gone`.

    What the user said in those turns stays. So does whatever `kept`, an edit's new text, holds.
    """
    traces = [_Trace(record, kept) for record in gone]
    for turn in store.records(user) if traces else ():
        if not turn.message_digest or any(turn.id == record.id for record in gone):
            continue
        asked, answered = turns.sides(turn.text)
        own, reply = set(keywords(asked)), set(keywords(answered))
        is_quoted = any(trace.is_in(reply, own) for trace in traces)
        claims = tuple(
            claim
            for claim in turn.claims
            if claim.origin == "user"
            or not any(trace.is_in(set(keywords(str(claim.value))), own) for trace in traces)
        )
        if is_quoted and not asked:
            store.remove(user, [turn.id])
        elif is_quoted or claims != turn.claims:
            text = lexicon.labels(asked)["user"] + asked if is_quoted else turn.text
            names = tuple(name for name in turn.entities if normalise(name) in normalise(text))
            store.put(user, replace(turn, text=text, claims=claims, entities=names))


class _Trace:
    """The words by which a memory is known when it is repeated, also in other words."""

    def __init__(self, record: Record, kept: str) -> None:
        staying = set(keywords(kept))
        stated = turns.statements(record.text) if record.message_digest else ""
        self._whole = [set(keywords(text)) - staying for text in (said(record), stated)]
        values = [str(claim.value) for claim in record.claims if claim.origin != "tool"]
        self._values = [set(keywords(value)) - staying for value in values]
        self._values += [{word} for word in self._whole[0] if _CODE.fullmatch(word)]

    def is_in(self, words: set[str], asked: set[str]) -> bool:
        """Whether `words` hold one of its values, or most of it, beyond what was `asked`."""
        if any(value - asked and value <= words | asked for value in self._values):
            return True
        return any(2 * len((whole - asked) & words) > len(whole - asked) for whole in self._whole)
