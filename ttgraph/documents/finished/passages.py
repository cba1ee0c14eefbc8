"""The parts of a finished report, whatever its format."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from ttgraph.documents.outline import Aside, Block, Items, Paragraph, Table, Verbatim
from ttgraph.documents.surroundings import heading_level

OBJECT = "\ufffc"
"""Stands in a passage for each character that a program works out, as of a page number."""


@dataclass(eq=False)
class Passage:
    """A paragraph's text, with no markup."""

    text: str
    place: str
    origin: Any = field(default=None, repr=False)
    """Where its file holds it."""
    is_heading: bool = False
    headings: tuple["Passage", ...] = field(default=(), repr=False)
    """Those above it, outermost first."""
    before: "Passage | None" = field(default=None, repr=False)
    after: "Passage | None" = field(default=None, repr=False)
    """Its neighbours in the same flow, cell or shape."""
    lead: "Passage | None" = field(default=None, repr=False)
    """The paragraph before the list that it is in."""


@dataclass(eq=False)
class Sheet:
    """A table, or the data of a chart: a row of series, then a row for each category."""

    rows: list[list[list[Passage]]]
    spans: dict[tuple[int, int], int]
    captions: tuple[Passage, ...]
    """The paragraph before it, or a chart's titles."""
    chart: Any = None
    """Where its file holds it, if it is a chart."""
    beside: Passage | None = None
    """The paragraph at whose end a remark about a chart can stand."""


@dataclass(frozen=True)
class Edit:
    passage: Passage
    start: int
    end: int
    text: str


@dataclass
class Changes:
    edits: list[Edit] = field(default_factory=list)
    dropped: list[Passage] = field(default_factory=list)
    """A passage of each table row that goes."""
    charts: dict[Sheet, str] = field(default_factory=dict)
    """The placeholder that gives each chart its data."""


class Finished(ABC):
    """A finished report. Writing a changed copy leaves it as it was read."""

    def __init__(self) -> None:
        self.passages: list[Passage] = []
        """In reading order. The data of charts are not among them."""
        self.sheets: list[Sheet] = []
        self.pictures = 0
        self._headings: list[tuple[int, Passage]] = []

    @abstractmethod
    def rewritten(self, changes: Changes) -> bytes: ...

    @abstractmethod
    def commented(self, comments: Sequence[Edit]) -> bytes:
        """With each edit's text as a comment on its range."""

    @abstractmethod
    def _passages(self, block: Paragraph | Verbatim) -> Iterable[Passage]: ...

    def _read(self, stories: Iterable[list[Block]]) -> None:
        known: dict[int, list[Passage]] = {}
        for story in stories:
            self._headings = []
            self._visit(story, None, known)

    def _visit(
        self, blocks: list[Block], lead: Passage | None, known: dict[int, list[Passage]]
    ) -> list[Passage]:
        """`known` has the blocks that were read: a merged cell or a cover's title comes again."""
        flow: list[Passage] = []
        for block in blocks:
            last = next((each for each in reversed(flow) if each.text.strip()), lead)
            if isinstance(block, Paragraph | Verbatim):
                if id(block) not in known:
                    known[id(block)] = self._added(block, flow, lead)
                flow += known[id(block)]
                if isinstance(block, Paragraph) and (level := heading_level(block)):
                    self._head(known[id(block)], level)
            elif isinstance(block, Table):
                rows = [[self._apart(cell, None, known) for cell in row] for row in block.rows]
                captions = (last,) if last and not last.is_heading else ()
                self.sheets.append(Sheet(rows, block.spans, captions))
            elif isinstance(block, Items):
                for item in block.items:
                    self._apart(item, last, known)
            elif isinstance(block, Aside):
                self._apart(block.blocks, None, known)
        return flow

    def _apart(
        self, blocks: list[Block], lead: Passage | None, known: dict[int, list[Passage]]
    ) -> list[Passage]:
        outer = list(self._headings)
        flow = self._visit(blocks, lead, known)
        self._headings = outer
        return flow

    def _added(
        self, block: Paragraph | Verbatim, flow: list[Passage], lead: Passage | None
    ) -> list[Passage]:
        level = heading_level(block) if isinstance(block, Paragraph) else 0
        above = tuple(title for its, title in self._headings if not level or its < level)
        found, last = list(self._passages(block)), flow[-1] if flow else None
        for passage in found:
            passage.headings, passage.lead, passage.before = above, lead, last
            passage.is_heading = bool(level) and any(map(str.isalpha, passage.text))
            if last:
                last.after = passage
            last = passage
        self.passages += found
        if isinstance(block, Paragraph):
            self.pictures += sum(span.picture is not None for span in block.spans)
        return found

    def _head(self, titles: list[Passage], level: int) -> None:
        if titles := [title for title in titles if title.is_heading]:
            kept = [heading for heading in self._headings if heading[0] < level]
            self._headings = kept + [(level, title) for title in titles]
