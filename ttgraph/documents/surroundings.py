"""What stands around each placeholder: its sentence, its headings and its table's labels."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import count, islice, pairwise

from ttgraph.documents.labels import cell_labels
from ttgraph.documents.marks import CLOSE, MARK
from ttgraph.documents.outline import Aside, Block, Items, Paragraph, Table, Verbatim, text_of
from ttgraph.documents.words import vocabulary
from ttgraph.reading import Surroundings

# Bounds what each placeholder carries, so that one huge paragraph does not cost its square.
REACH = 1_000
FOLLOWING = 4
LOWEST_LEVEL = 10

_STOP = re.compile(r"[。！？]+[”’）]*|(?<![.!?])[.!?]++[\"'”’)]*+\s+|\n")
_LAST_WORD = re.compile(r"[A-Za-z.]+\Z")


def survey(
    stories: list[list[Block]], reads_as: Mapping[int, str], asked: Mapping[int, str]
) -> dict[int, tuple[Surroundings, str]]:
    """Each mark's surroundings and paragraph, in reading order.

    A story is the body, a header or a footer. `reads_as` has words for the marks that hold no
    figure; any other mark reads as `{{}}`. `asked` has the text of each request.
    """
    surveyor = _Surveyor(reads_as, asked)
    for story in stories:
        surveyor.headings = []
        surveyor.visit(story, None)
    return {
        number: (replace(around, beside=tuple(tuple(h.beside) for h in headings)), paragraph)
        for number, (around, paragraph, headings) in surveyor.found.items()
    }


@dataclass
class _Heading:
    level: int
    title: str
    beside: list[str] = field(default_factory=list)


class _Surveyor:
    def __init__(self, reads_as: Mapping[int, str], asked: Mapping[int, str]) -> None:
        self.reads_as, self.asked = reads_as, asked
        self.found: dict[int, tuple[Surroundings, str, tuple[_Heading, ...]]] = {}
        self.headings: list[_Heading] = []
        self.numbers = count(1)

    def visit(self, blocks: list[Block], cell: Surroundings | None) -> None:
        for block in blocks:
            if isinstance(block, Paragraph):
                self._paragraph(block, cell)
            elif isinstance(block, Verbatim):
                self._text(re.sub("<[^<>]*>", " ", block.text) if block.html else block.text, cell)
            elif isinstance(block, Table):
                self._table(block, cell)
            elif isinstance(block, Items):
                for item in block.items:
                    self._apart(item, cell)
            elif isinstance(block, Aside):
                self._apart(block.blocks, cell)

    def _apart(self, blocks: list[Block], cell: Surroundings | None) -> None:
        """Visit blocks whose headings do not reach past them."""
        outer = list(self.headings)
        self.visit(blocks, cell)
        self.headings = outer

    def _paragraph(self, paragraph: Paragraph, cell: Surroundings | None) -> None:
        level = heading_level(paragraph)
        title = self._plain(paragraph.text).strip() if level else ""
        new = _Heading(level, title[:REACH])
        for old in (heading for heading in self.headings if title and heading.level == level):
            old.beside[1:] = [new.title]
            new.beside.append(old.title)
        if title:
            self.headings = [heading for heading in self.headings if heading.level < level]
        self._text(paragraph.text, cell)
        if title:
            self.headings.append(new)

    def _table(self, table: Table, outer: Surroundings | None) -> None:
        outer = outer or Surroundings()
        labels = cell_labels(table, self._label, self._asks)
        for row, row_labels in zip(table.rows, labels, strict=True):
            paragraph = next(self.numbers)
            for cell, (left, above) in zip(row, row_labels, strict=True):
                around = Surroundings(
                    row_label=left or outer.row_label,
                    column_label=above or outer.column_label,
                    paragraph=paragraph,
                )
                self._apart(cell, around)

    def _asks(self, cell: list[Block]) -> bool:
        return any(int(number) not in self.reads_as for number in MARK.findall(text_of(cell)))

    def _label(self, cell: list[Block]) -> str:
        text = " ".join(self._plain(text_of(cell)).split())[:REACH]
        return text if text.replace("{{}}", "").strip(" %$€£¥") else ""

    def _text(self, text: str, cell: Surroundings | None) -> None:
        marks = list(MARK.finditer(text))
        if not marks:
            return
        base = replace(
            cell or Surroundings(paragraph=next(self.numbers)),
            headings=tuple(heading.title for heading in self.headings),
        )
        stops = [0, *sentence_ends(text), len(text)]
        whole = self._plain(text[: 4 * REACH]).strip()
        for found in marks:
            sentence = bisect_right(stops, found.start())
            before = text[max(stops[sentence - 1], found.start() - REACH) : found.start()]
            after = text[found.end() : min(stops[sentence], found.end() + REACH)]
            later = (self.asked[n] for n in map(int, MARK.findall(after)) if n in self.asked)
            around = replace(
                base,
                following=tuple(islice(later, FOLLOWING)),
                before=self._plain(before).lstrip(),
                after=self._plain(after).rstrip(),
            )
            self.found.setdefault(int(found[1]), (around, whole, tuple(self.headings)))

    def _plain(self, text: str) -> str:
        text = MARK.sub(lambda found: self.reads_as.get(int(found[1]), "{{}}"), text)
        return re.sub(r"\s+", " ", re.sub("[\ufdd0-\ufdef]", "", text))


def heading_level(paragraph: Paragraph) -> int:
    return paragraph.heading or (LOWEST_LEVEL if _looks_like_a_heading(paragraph) else 0)


def _looks_like_a_heading(paragraph: Paragraph) -> bool:
    """Many authors make a heading by setting a short line in bold."""
    text = paragraph.text.strip()
    if not text or len(text) > 80 or text[-1] in ".!?。！？" or MARK.search(text):
        return False
    return all(span.bold for span in paragraph.spans if span.text.strip())


def sentences(text: str) -> list[str]:
    found = (text[start:end].strip() for start, end in pairwise([0, *sentence_ends(text), None]))
    return list(filter(None, found))


def sentence_ends(text: str) -> Iterator[int]:
    for stop in _STOP.finditer(text):
        before, after = (
            text[max(0, stop.start() - 12) : stop.start()],
            text[stop.end() : stop.end() + 1],
        )
        if after.islower():
            continue
        if stop[0] == "\n":
            # A wrapped line stops in the middle of its words; "Orders: {{ orders }}" does not.
            if not before.rstrip().endswith((CLOSE, "%")) and before.strip():
                continue
        elif stop[0].startswith(".") and _is_abbreviation(before):
            continue
        yield stop.end()


def _is_abbreviation(before: str) -> bool:
    word = _LAST_WORD.search(before)
    if not word:
        return False
    return "." in word[0] or word[0].lower() in vocabulary("abbreviations")
