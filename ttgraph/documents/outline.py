"""A document's structure, whatever its format. Its text holds marks in place of placeholders."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Picture:
    source: str
    """Its path or address, as the template gives it."""
    content: bytes | None = None
    """None when it is not a file that could be read."""
    width: float | None = None
    """In points, if the template sets it."""


@dataclass(frozen=True)
class Span:
    """Text in one style. A line break is `\\n`."""

    text: str
    bold: bool = False
    italic: bool = False
    strike: bool = False
    code: bool = False
    raised: bool = False
    link: str = ""
    picture: Picture | None = None
    """With a picture, the text is its description."""
    html: bool = False
    """Whether the text is the author's own HTML tag, which other formats leave out."""


@dataclass
class Paragraph:
    spans: list[Span]
    heading: int = 0
    """Its level as a heading, from 1."""
    align: str = ""
    origin: Any = field(default=None, compare=False, repr=False)
    """The elements that hold it, or in Markdown its first line's number and its own source."""
    is_caption: bool = False
    """Whether it stays on the page of what follows."""

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans if not span.html and not span.picture)


@dataclass
class Table:
    rows: list[list[list["Block"]]]
    """Rows of cells, the header first. A merged cell is followed by empty ones."""
    has_header: bool = True
    spans: dict[tuple[int, int], int] = field(default_factory=dict)
    """By row and column: how many columns each merged cell covers."""


@dataclass
class Items:
    items: list[list["Block"]] = field(default_factory=list)
    start: int | None = None
    """The first number of a numbered list."""


@dataclass
class Aside:
    """A quotation, a text box or a footnote."""

    blocks: list["Block"]
    footnote: int = 0


@dataclass
class Verbatim:
    """A block of code, or of the author's own HTML."""

    text: str
    html: bool = False
    origin: Any = field(default=None, compare=False, repr=False)


@dataclass
class Rule:
    """A horizontal line, or the start of a new page."""

    new_page: bool = False


Block = Paragraph | Table | Items | Aside | Verbatim | Rule


def walk(blocks: list[Block]) -> Iterator[Block]:
    """Every block, in reading order, each before those inside it."""
    for block in blocks:
        yield block
        if isinstance(block, Table):
            for row in block.rows:
                for cell in row:
                    yield from walk(cell)
        elif isinstance(block, Items):
            for item in block.items:
                yield from walk(item)
        elif isinstance(block, Aside):
            yield from walk(block.blocks)


def text_of(blocks: list[Block]) -> str:
    texts = (b.text for b in walk(blocks) if isinstance(b, Paragraph | Verbatim))
    return "\n".join(texts).strip()
