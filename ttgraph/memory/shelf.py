"""One user's memories, laid out in columns so that a recall scores them all at once."""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ttgraph.language import normalise
from ttgraph.memory import lexicon
from ttgraph.memory.claims import asked_by, supersessions
from ttgraph.memory.features import addresses, content_of, features_of, said
from ttgraph.memory.record import CONVERSATION, Record
from ttgraph.memory.store import Row, Store

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Places = NDArray[np.intp]

ENTITY, TOPIC, EMOTION = "@", "#", "~"
"""Marks that keep these terms apart from words."""

_COLUMNS = np.dtype(
    [
        *[(name, np.intp) for name in ("revision", "position", "day", "kind", "copy")],
        *[(name, np.intp) for name in ("speaker", "listener", "length", "words")],
        *[(name, np.float64) for name in ("at", "importance", "strength")],
        *[(name, np.bool_) for name in ("alive", "pinned", "edited", "lasting", "summary")],
        *[(name, np.bool_) for name in ("asks", "ends_asking", "tells_when", "linked")],
        *[(name, np.bool_) for name in ("talk", "addresses")],
    ]
)


@dataclass(frozen=True)
class Layout:
    """The living memories in order of time. A "place" is an index into these arrays."""

    slots: Places
    """Each memory's index in `Shelf.records`."""
    places: Places
    """The reverse of `slots`; -1 for a memory that is gone."""
    columns: dict[str, NDArray[Any]]
    """Facts about each memory, by name."""
    episode: Places
    """Numbers the runs of dialogue. Any other memory is an episode by itself."""
    in_dialogue: Flags
    """Whether it is in an episode with others."""
    is_line: Flags
    """Whether it is one speaker's line in such an episode, and not a whole exchange."""
    superseded: tuple[Places, Places]
    """Corrected memories, and the current one for each."""
    retold: tuple[Places, Places]
    """Older records of an event, and the newest one for each."""
    summarised: Flags
    """Whether an event summary stands for it."""


class Shelf:
    """Follows the store by revision, so that a new memory costs no reading of the old ones."""

    def __init__(self, user: str, episode_seconds: float) -> None:
        self.user = user
        self._episode_seconds = episode_seconds
        self._clear()

    def _clear(self) -> None:
        self.revision = 0
        self.records: list[Record | None] = []
        self.kinds: dict[Hashable, int] = {}
        self.people: dict[Hashable, int] = {None: 0}
        self._slot_of: dict[str, int] = {}
        self._postings: defaultdict[str, array[int]] = defaultdict(lambda: array("i"))
        self._table = np.zeros(0, _COLUMNS)
        self.layout = self._lay_out()

    def catch_up(self, store: Store, revision: int) -> None:
        """Take in every write up to `revision`."""
        if revision == self.revision:
            return
        if len(self.records) > 2 * len(self.layout.slots) + 1000:
            self._clear()
        removed = store.removed(self.user, self.revision, revision)
        added = store.added(self.user, self.revision, revision)
        try:
            for slot in np.flatnonzero(np.isin(self._table["revision"], removed)):
                self._table["alive"][slot] = False
                self.records[slot] = None
            rows = np.array([self._add(row) for row in added], _COLUMNS)
            self._table = np.concatenate([self._table, rows])
            self.layout, self.revision = self._lay_out(), revision
        except BaseException:
            self._clear()
            raise

    def record(self, place: int) -> Record:
        record = self.records[self.layout.slots.item(place)]
        assert record is not None
        return record

    def holding(self, term: str) -> tuple[Places, Places]:
        """The places of the memories that hold `term`, and how often each does."""
        pairs = np.array(self._postings.get(term, ()), np.intp).reshape(-1, 2)
        places = self.layout.places[pairs[:, 0]]
        return places[places >= 0], pairs[places >= 0, 1]

    def places_of(self, revisions: Iterable[int]) -> Places:
        """Where these rows are; -1 for one that this shelf does not have."""
        wanted, known = np.fromiter(revisions, np.intp), self._table["revision"]
        slots = np.minimum(np.searchsorted(known, wanted), len(known) - 1)
        return np.where(known[slots] == wanted, self.layout.places[slots], -1)

    def _add(self, row: Row) -> tuple[object, ...]:
        record, slot = row.record, len(self.records)
        self.records.append(record)
        self._slot_of[record.id] = slot
        text = said(record)
        plain = normalise(text)
        unsaid = [name for name in record.entities if normalise(name) not in plain]
        features = features_of(" ".join([text, *unsaid, *record.tools, asked_by(record.claims)]))
        terms = Counter(features.words + features.pieces)
        length = terms.total()
        terms.update(ENTITY + normalise(name) for name in record.entities)
        terms.update(TOPIC + topic for topic in features.topics)
        terms.update(EMOTION + emotion for emotion in features.emotions)
        for term, count in terms.items():
            self._postings[term].extend((slot, count))
        speaker, listener = (
            _code(self.people, name and normalise(name))
            for name in (record.speaker, record.listener)
        )
        return (
            *(row.revision, row.position, record.at.toordinal(), _code(self.kinds, record.kind)),
            *(hash((speaker, content_of(plain))), speaker, listener, length, len(features.words)),
            *(record.at.timestamp(), record.importance, features.strength),
            *(True, record.pinned, record.edited, record.lasting, bool(record.sources)),
            *("?" in plain.rstrip().rpartition("\n")[2], plain.rstrip().endswith("?")),
            bool(lexicon.cue("tells_when").search(plain)),
            bool(record.claims or record.replaces or record.sources or "event" in record.metadata),
            *(record.kind == CONVERSATION, addresses(plain)),
        )

    def _lay_out(self) -> Layout:
        table = self._table
        alive = np.flatnonzero(table["alive"])
        slots = alive[np.lexsort((table["position"][alive], table["at"][alive]))]
        places = np.full(len(table), -1)
        places[slots] = np.arange(len(slots))
        columns = {name: table[name][slots] for name in _COLUMNS.names or ()}
        linked = [record for slot in slots[columns["linked"]] if (record := self.records[slot])]
        summarised = np.zeros(len(slots), bool)
        sources = {source: record.id for record in linked for source in record.sources}
        summarised[self._pairs(sources, places)[0]] = True
        return Layout(
            slots,
            places,
            columns,
            *_episodes(columns, self._episode_seconds),
            self._pairs(supersessions(linked), places),
            self._pairs(_retellings(linked), places),
            summarised,
        )

    def _pairs(self, links: dict[str, str], places: Places) -> tuple[Places, Places]:
        slots = [
            (self._slot_of[old], self._slot_of[new])
            for old, new in links.items()
            if old in self._slot_of
        ]
        pairs = places[np.array(slots, np.intp).reshape(-1, 2)]
        pairs = pairs[pairs[:, 0] >= 0]
        return pairs[:, 0], pairs[:, 1]


def _code(codes: dict[Hashable, int], name: Hashable) -> int:
    return codes.setdefault(name, len(codes))


def _episodes(columns: dict[str, NDArray[Any]], gap: float) -> tuple[Places, Flags, Flags]:
    """Talk with no long pause is one episode. Notes that were merely saved together are not."""
    talk, speaker = columns["talk"], columns["speaker"]
    goes_on = talk & np.roll(talk, 1) & (np.diff(columns["at"], prepend=-math.inf) <= gap)
    run = np.cumsum(~goes_on) - 1
    several_speakers = np.isin(run, run[goes_on & (speaker != np.roll(speaker, 1))])
    size = np.bincount(run)[run]
    addressed = 2 * np.bincount(run, columns["addresses"])[run] >= size
    in_dialogue = several_speakers | (addressed & (size > 1))
    return np.cumsum(~(goes_on & in_dialogue)) - 1, in_dialogue, several_speakers


def _retellings(records: list[Record]) -> dict[str, str]:
    events = [(r.id, str(r.metadata["event"])) for r in records if r.metadata.get("event")]
    newest = {event: id for id, event in events}
    return {id: newest[event] for id, event in events if id != newest[event]}
