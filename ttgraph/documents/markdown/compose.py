"""An outline as Markdown text, with its marks still in it."""

from itertools import groupby
from pathlib import Path
from urllib.parse import quote

from ttgraph.documents.markdown.text import escape, table_text
from ttgraph.documents.outline import Aside, Block, Items, Paragraph, Span, Table, walk
from ttgraph.documents.pictures import picture_type

_STYLES = {"strike": "~~", "italic": "*", "bold": "**"}


def compose_markdown(blocks: list[Block], out: Path) -> tuple[str, dict[Path, bytes]]:
    """The text, and the files of its pictures, which go beside `out`."""
    composer = _Composer(out)
    text = composer.blocks(blocks)
    return "\n\n".join([text, *composer.footnotes]), composer.pictures


class _Composer:
    def __init__(self, out: Path) -> None:
        self.out = out
        self.pictures: dict[Path, bytes] = {}
        self.footnotes: list[str] = []

    def blocks(self, blocks: list[Block], between: str = "\n\n") -> str:
        return between.join(filter(None, map(self._block, blocks)))

    def _block(self, block: Block) -> str:
        match block:
            case Paragraph():
                text = self._spans(block, starts_line=not block.heading)
                return f"{'#' * min(block.heading, 6)} {text}" if block.heading and text else text
            case Table() if block.rows:
                rows = [[self._cell(cell) for cell in row] for row in block.rows]
                last = [cell[0] if cell else None for cell in block.rows[-1]]
                right = [isinstance(p, Paragraph) and p.align == "right" for p in last]
                return table_text(rows if block.has_header else [[""] * len(right), *rows], right)
            case Items():
                lead = "- " if block.start is None else "1. "
                items = (self.blocks(item, "\n") for item in block.items)
                return "\n".join(lead + i.replace("\n", "\n" + " " * len(lead)) for i in items)
            case Aside(footnote=0):
                return "\n".join(f"> {line}" for line in self.blocks(block.blocks).splitlines())
            case Aside():
                self.footnotes.append(f"<sup>{block.footnote}</sup> {self._cell(block.blocks)}")
        return ""

    def _cell(self, blocks: list[Block]) -> str:
        paragraphs = (block for block in walk(blocks) if isinstance(block, Paragraph))
        return "<br>".join(filter(None, (self._spans(p, starts_line=False) for p in paragraphs)))

    def _spans(self, paragraph: Paragraph, *, starts_line: bool) -> str:
        written = ""
        for _, group in groupby(paragraph.spans, _look):
            spans = list(group)
            text = "".join(span.text for span in spans)
            core = text.strip()
            styled = self._styled(spans[0], escape(core, starts_line=starts_line and not written))
            written += text.replace(core, styled, 1) if core else styled + text
            written = written.lstrip()
        return written.strip().replace("\n", "<br>")

    def _styled(self, span: Span, text: str) -> str:
        if span.picture and (content := span.picture.content):
            name = f"{self.out.stem}-picture-{len(self.pictures) + 1}.{picture_type(content)}"
            self.pictures[self.out.with_name(name)] = content
            return f"![{text}]({quote(name)})"
        if not text:
            return ""
        for style, sign in _STYLES.items():
            text = f"{sign}{text}{sign}" if getattr(span, style) else text
        text = f"<sup>{text}</sup>" if span.raised else text
        return f"[{text}]({quote(span.link, safe=':/?#&=%@+,;')})" if span.link else text


def _look(span: Span) -> object:
    return span.bold, span.italic, span.strike, span.raised, span.link, span.picture
