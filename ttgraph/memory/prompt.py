"""Memory's part of a prompt: facts, knowledge, recalled memories and the last turns."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from ttgraph.memory import lexicon
from ttgraph.memory.features import HISTORY
from ttgraph.memory.library import Library, Search
from ttgraph.memory.recalled import PromptContext, Recalled
from ttgraph.memory.record import CONVERSATION, KNOWLEDGE, Record
from ttgraph.memory.turns import digest, shorten
from ttgraph.models import estimate

_SECTIONS = ("facts", "knowledge", "memories", "turns")
_FIRST_SHARE = 0.25
"""What the facts, and the last turns, may take before the recalled memories have had theirs."""
_TURNS_AMONG = 50
"""How many other memories may lie among the last turns."""
_FADED = 0.5
_SHORTEST = 40


class _Entry(NamedTuple):
    section: str
    record: Record
    mark: str = ""


def gather(
    library: Library, user: str, search: Search, exclude: Collection[str], recent: int
) -> tuple[list[Recalled], list[Record]]:
    """The related memories and knowledge, best first, and the last turns, less `exclude`."""
    settings, digests = library.settings, set(map(digest, exclude))

    def is_new(record: Record) -> bool:
        return record.id not in exclude and record.message_digest not in digests

    latest = library.store.records(user, CONVERSATION, recent + _TURNS_AMONG) if recent else []
    latest = [r for r in latest if r.message_digest and (not search.test or search.test(r))]
    turns = list(filter(is_new, latest[-recent:]))
    found = []
    limits = {"memories": settings.prompt_memories, "knowledge": settings.prompt_knowledge}
    for source, limit in limits.items():
        wider = replace(search, source=source, limit=limit and limit + len(exclude) + recent)
        items = (item for item in library.search(user, wider) if item.related or item.record.pinned)
        found += [item for item in items if is_new(item.record) and item.record not in turns][
            :limit
        ]
    return sorted(found, key=lambda item: -item.score), turns


def render(
    query: str,
    facts: Sequence[Record],
    recalled: Sequence[Recalled],
    turns: Sequence[Record],
    max_tokens: int,
) -> PromptContext:
    """As much as fits in `max_tokens`. `recalled` is best first; the others are oldest first."""
    page = _Page(query, max_tokens)
    found = [entry for item in recalled if (entry := _entry(item, page.labels))]
    standing = [_Entry("facts", record) for record in reversed(facts)]
    recent = [_Entry("turns", record) for record in reversed(turns)]
    page.add(standing, _FIRST_SHARE * max_tokens)
    page.add(recent, _FIRST_SHARE * max_tokens)
    for entry in found:
        page.add([entry], max_tokens * (1 if len(found) == 1 else 0.5), shortening=True)
    page.add(recent, max_tokens, shortening=True)
    page.add(standing, max_tokens)
    return PromptContext(page.text(), tuple(item for item in recalled if page.has(item.id)))


def _entry(item: Recalled, labels: dict[str, str]) -> _Entry | None:
    record = item.record
    if item.superseded_by:
        # It may state several things, of which only one was corrected.
        still_useful = item.scene == HISTORY or len(record.claims) > 1
        return _Entry("memories", record, labels["superseded"]) if still_useful else None
    if record.kind == KNOWLEDGE:
        return _Entry("knowledge", record)
    section = "facts" if record.claims and record.claims[0].origin == "fact" else "memories"
    return _Entry(section, record, labels["faded"] if item.parts["confidence"] < _FADED else "")


class _Page:
    """Each entry is one line, so that no stored text can pass for a heading."""

    def __init__(self, query: str, max_tokens: int) -> None:
        self.labels = lexicon.labels(query)
        self._query, self._room = query, max_tokens
        self._lines: dict[str, dict[str, tuple[float, str]]] = {name: {} for name in _SECTIONS}

    def add(self, entries: Sequence[_Entry], share: float, shortening: bool = False) -> None:
        """Add entries in order, until one does not fit in `share` tokens or on the page."""
        for entry in entries:
            lines = self._lines[entry.section]
            if self.has(entry.record.id):
                continue
            heading = 0 if lines else estimate(self.labels[entry.section] + "\n")
            line = self._line(entry, min(share, self._room) - heading, shortening)
            if not line:
                return
            lines[entry.record.id] = entry.record.at.timestamp(), line
            self._room -= heading + estimate(line)
            share -= heading + estimate(line)

    def has(self, id: str) -> bool:
        return any(id in lines for lines in self._lines.values())

    def text(self) -> str:
        return "".join(
            self.labels[name] + "\n" + "".join(line for _, line in sorted(lines.values()))
            for name, lines in self._lines.items()
            if lines
        ).rstrip()

    def _line(self, entry: _Entry, tokens: float, shortening: bool) -> str | None:
        record = entry.record
        start = f"- [{record.at:%Y-%m-%d}] " if entry.section == "memories" else "- "
        length = len(record.line)
        while True:
            line = (
                f"{start}{shorten(record.line, length, self._query)} {entry.mark}".rstrip() + "\n"
            )
            if estimate(line) <= tokens:
                return line
            length = int(0.9 * length * tokens / estimate(line))
            if not shortening or length < _SHORTEST:
                return None
