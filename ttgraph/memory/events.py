"""Clustering old memories into event summaries, by their words. No model is needed."""

import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta

from ttgraph.language import keywords, rarity
from ttgraph.memory.claims import supersessions
from ttgraph.memory.features import said
from ttgraph.memory.record import SUMMARY, Record
from ttgraph.memory.turns import shorten
from ttgraph.settings import MemorySettings

_WINDOW = 500
"""Memories are compared within runs of this many, which keeps the cost linear."""
_MOST_MEMBERS = 30
_MOST_QUOTED = 4

Vector = dict[str, float]


def event_summaries(
    records: Sequence[Record], now: datetime, settings: MemorySettings
) -> list[Record]:
    """New summaries for the old, related memories among `records`, which are oldest first."""
    taken = {source for record in records for source in record.sources}
    taken.update(supersessions(records))
    old = timedelta(days=settings.layer_days[1])
    # A summary would keep a stated value alive after the statement had been corrected.
    free = [
        record
        for record in records
        if now - record.at >= old and record.id not in taken
        if not (record.lasting or record.sources or record.claims)
    ]
    summaries = []
    for start in range(0, len(free), _WINDOW):
        window = free[start : start + _WINDOW]
        for members in _clusters(_vectors(window), settings.cluster_similarity):
            if len(members) >= settings.cluster_size:
                summaries.append(_summary([window[number] for number in members], settings))
    return summaries


def _vectors(records: Sequence[Record]) -> list[Vector]:
    documents = [set(keywords(said(record))) for record in records]
    holding = Counter(word for document in documents for word in document)
    vectors = []
    for document in documents:
        # The root keeps the words that a few memories share from drowning among one-off words.
        weights = {word: math.sqrt(rarity(_WINDOW, holding[word])) for word in sorted(document)}
        length = math.hypot(*weights.values())
        vectors.append({word: weight / length for word, weight in weights.items()})
    return vectors


def _clusters(vectors: Sequence[Vector], threshold: float) -> list[list[int]]:
    """Each memory joins the cluster that it is on average most like, or starts one."""
    clusters: list[list[int]] = []
    sums: defaultdict[str, defaultdict[int, float]] = defaultdict(lambda: defaultdict(float))
    for number, vector in enumerate(vectors):
        likeness: defaultdict[int, float] = defaultdict(float)
        for word, weight in vector.items():
            for cluster, total in sums[word].items():
                if len(clusters[cluster]) < _MOST_MEMBERS:
                    likeness[cluster] += weight * total / len(clusters[cluster])
        best = max(likeness, key=likeness.__getitem__, default=-1)
        if likeness[best] < threshold:
            best = len(clusters)
            clusters.append([])
        clusters[best].append(number)
        for word, weight in vector.items():
            sums[word][best] += weight
    return clusters


def _summary(members: Sequence[Record], settings: MemorySettings) -> Record:
    """Quotes the members that add most words, so that it says nothing they did not."""
    unsaid = {number: set(keywords(said(record))) for number, record in enumerate(members)}
    quoted: list[int] = []
    while unsaid and len(quoted) < _MOST_QUOTED:
        quoted.append(max(unsaid, key=lambda number: (len(unsaid[number]), number)))
        covered = unsaid[quoted[-1]]
        unsaid = {number: left - covered for number, left in unsaid.items() if left - covered}
    head = f"{members[0].at:%Y-%m-%d} – {members[-1].at:%Y-%m-%d} ({len(members)}): "
    room = (settings.summary_characters - len(head)) // len(quoted) - len(" | ")
    quotes = [shorten(members[number].line, room) for number in sorted(quoted)]
    sources = tuple(record.id for record in members)
    return Record(
        id="event-" + hashlib.sha256(repr(sources).encode()).hexdigest()[:12],
        text=head + " | ".join(quotes),
        at=members[-1].at,
        kind=SUMMARY,
        importance=max(record.importance for record in members),
        sources=sources,
    )
