"""One HTML file, with its charts and pictures inside and no script."""

import base64
from functools import cache
from html import escape
from pathlib import Path

from ttgraph.documents.answers import fields_of
from ttgraph.documents.filling import Filling
from ttgraph.documents.layout import address, alignments, lifted, plain, runs, title_of, words_of
from ttgraph.documents.marks import MARK
from ttgraph.documents.notes import notes, source_lines
from ttgraph.documents.outline import (
    Aside,
    Block,
    Items,
    Paragraph,
    Picture,
    Span,
    Table,
    Verbatim,
)
from ttgraph.documents.pictures import MEDIA_TYPES, picture_type
from ttgraph.documents.pieces import Figure, Grid, Piece, Words
from ttgraph.documents.tables import Cell, build_grid, fitted
from ttgraph.documents.words import say

_SOURCE_ROWS = 25
_PAGE_POINTS, _TABLE_POINTS, _SMALLEST_POINTS = 564, 11, 8
_STYLES = {"code": "code", "raised": "sup", "strike": "s", "italic": "em", "bold": "strong"}


def write_html(filling: Filling, blocks: list[Block]) -> bytes:
    writer = _Writer(filling)
    body = writer.blocks(blocks)
    title = title_of(blocks, filling.pieces, filling.template.path.stem)
    return (
        f'<!DOCTYPE html>\n<html lang="{filling.language}">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>\n{_style_sheet()}</style>\n</head>\n<body>\n"
        f"<main>\n{body}{writer.ending()}</main>\n{writer.sources()}</body>\n</html>\n"
    ).encode()


@cache
def _style_sheet() -> str:
    return Path(__file__).with_suffix(".css").read_text(encoding="utf-8")


def _text(text: str) -> str:
    return escape(text, quote=False).replace("\n", "<br>")


def _data_address(content: bytes) -> str:
    media = MEDIA_TYPES[picture_type(content) or "png"]
    return f"data:{media};base64,{base64.b64encode(content).decode()}"


def _aligned(tag: str, align: str, content: str, span: int = 1) -> str:
    style = f' class="{align}"' if align not in ("", "left") else ""
    columns = f' colspan="{span}"' if span > 1 else ""
    return f"<{tag}{style}{columns}>{content}</{tag}>"


def _table(
    rows: list[list[str]], aligns: list[str], has_header: bool, spans: dict[tuple[int, int], int]
) -> str:
    def row(number: int, tag: str) -> str:
        cells, at = [], 0
        while at < len(aligns):
            span = spans.get((number, at), 1)
            cells.append(_aligned(tag, aligns[at], rows[number][at], span))
            at += span
        return f"<tr>{''.join(cells)}</tr>\n"

    head = f"<thead>{row(0, 'th')}</thead>" if has_header and rows else ""
    body = "".join(row(number, "td") for number in range(has_header, len(rows)))
    return f'<div class="scroll"><table>\n{head}<tbody>\n{body}</tbody></table></div>'


def _grid(grid: Grid) -> str:
    def cell(tag: str, each: Cell, numeric: bool) -> str:
        align = "center" if each.span > 1 and tag == "th" else "right" if numeric else ""
        return _aligned(tag, f"{align} {each.tone}".strip(), _text(each.text), each.span)

    def row(cells: list[Cell], tag: str, kind: str = "") -> str:
        pairs = zip(cells, numeric, strict=True)
        content = "".join(cell(tag, each, right) for each, right in pairs if each.span)
        return f'<tr class="{kind}">{content}</tr>\n' if kind else f"<tr>{content}</tr>\n"

    numeric = grid.numeric
    head = "".join(
        row(cells, "th", "" if cells is grid.head[-1] else "group") for cells in grid.head
    )
    body = "".join(
        row(each.cells, "td", "" if each.kind == "data" else each.kind) for each in grid.body
    )
    # What does not fit the page in small type scrolls.
    size = fitted(grid, _PAGE_POINTS, _TABLE_POINTS, smallest=0.1)[0].size
    small = f' style="font-size:{max(size, _SMALLEST_POINTS):g}pt"' if size < _TABLE_POINTS else ""
    return (
        f'<div class="scroll"><table class="grid"{small}>\n<thead>{head}</thead>'
        f"<tbody>\n{body}</tbody></table></div>"
    )


class _Writer:
    def __init__(self, filling: Filling) -> None:
        self.filling, self.pieces, self.language = filling, filling.pieces, filling.language
        self.linked: dict[str, None] = {}
        self.footnotes: list[str] = []

    def blocks(self, blocks: list[Block]) -> str:
        return "".join(self._block(block) + "\n" for block in blocks)

    def _block(self, block: Block) -> str:
        match block:
            case Paragraph():
                return "\n".join(map(self._part, lifted(block, self.pieces)))
            case Table():
                rows = [[self._tight(cell) for cell in row] for row in block.rows]
                aligns = alignments(block, self.pieces)
                return f"<figure>{_table(rows, aligns, block.has_header, block.spans)}</figure>"
            case Items():
                items = "".join(f"<li>{self._tight(item)}</li>\n" for item in block.items)
                ordered = f'<ol start="{block.start}">\n{items}</ol>'
                return f"<ul>\n{items}</ul>" if block.start is None else ordered
            case Aside(footnote=0):
                return f"<blockquote>\n{self.blocks(block.blocks)}</blockquote>"
            case Aside():
                note = self._tight(block.blocks)
                self.footnotes.append(f'<li value="{block.footnote}">{note}</li>\n')
                return ""
            case Verbatim(html=True):
                return self._own_html(block.text)
            case Verbatim():
                return f"<pre>{escape(plain(block.text, self.pieces))}</pre>"
        return '<hr class="page">' if block.new_page else "<hr>"

    def _tight(self, blocks: list[Block]) -> str:
        """The content of a cell or a list item, where a lone paragraph needs no tag."""
        lone = blocks[0] if len(blocks) == 1 else None
        parts = list(lifted(lone, self.pieces)) if isinstance(lone, Paragraph) else []
        if len(parts) == 1 and isinstance(parts[0], Paragraph) and not parts[0].heading:
            return self._spans(parts[0].spans)
        return self.blocks(blocks).strip()

    def _own_html(self, text: str) -> str:
        parts = MARK.split(text)
        in_tag = False
        for at in range(1, len(parts), 2):
            opened, closed = parts[at - 1].rfind("<"), parts[at - 1].rfind(">")
            in_tag = in_tag if opened == closed else opened > closed
            piece = self.pieces[int(parts[at])]
            parts[at] = escape(words_of(piece)) if in_tag else self._piece(piece)
        return "".join(parts)

    def _part(self, part: Paragraph | Grid | Figure) -> str:
        if not isinstance(part, Paragraph):
            return self._piece(part)
        tag = f"h{min(part.heading, 6)}" if part.heading else "p"
        return _aligned(tag, part.align, self._spans(part.spans))

    def _spans(self, spans: list[Span]) -> str:
        return "".join(self._span(*run) for span in spans for run in runs(span, self.pieces))

    def _span(self, span: Span, piece: Piece | None) -> str:
        if span.html:
            return self._own_html(span.text)
        if span.picture:
            text = self._picture(span.picture, span.text)
        elif piece and not span.link:
            text = self._piece(piece)
        else:
            text = _text(plain(span.text, self.pieces))
        for style, tag in _STYLES.items():
            text = f"<{tag}>{text}</{tag}>" if getattr(span, style) else text
        link = address(span.link, self.pieces) if span.link else ""
        return f'<a href="{escape(link)}">{text}</a>' if link else text

    def _picture(self, picture: Picture, description: str) -> str:
        content = picture.content
        source = _data_address(content) if content else address(picture.source, self.pieces)
        width = f' style="width:{picture.width:.0f}pt"' if picture.width else ""
        alt = escape(plain(description, self.pieces))
        return f'<img src="{escape(source)}" alt="{alt}"{width}>'

    def _piece(self, piece: Piece) -> str:
        if isinstance(piece, Words):
            return self._words(piece)
        if isinstance(piece, Grid):
            content, remark = _grid(piece), _text(piece.remark)
        else:
            content, remark = self._chart(piece), ""
        caption = remark + self._more(piece.key)
        caption = f"<figcaption>{caption}</figcaption>" if caption else ""
        return f"<figure>{content}{caption}</figure>"

    def _chart(self, figure: Figure) -> str:
        from ttgraph.charts import render

        if not self.filling.settings.png_charts:
            return render(figure.spec, "svg").decode()
        source = _data_address(render(figure.spec, "png"))
        return f'<img src="{source}" alt="{escape(figure.spec.alt)}">'

    def _words(self, words: Words) -> str:
        text = _text(words.text)
        if words.state == "prose":
            return text + self._more(words.key)
        if words.state == "failed":
            text = f'<mark class="failed">{text}</mark>'
        elif words.state != "value":
            text = f'<span class="{words.state}">{text}</span>'
        # A gap with no query has no source to show, but the page opens its card by this link.
        is_gap = words.state == "failed" and words.key and self.filling.settings.html_sources
        if not (self._links(words.key) or is_gap):
            return text
        filled = self.filling.filled.get(words.key)
        query = filled and filled.query
        style = "figure unreviewed" if query and query.unreviewed else "figure"
        return f'<a class="{style}" href="#source-{words.key}">{text}</a>'

    def _links(self, key: str) -> bool:
        if not self.filling.settings.html_sources or key not in self.filling.filled:
            return False
        self.linked[key] = None
        return True

    def _more(self, key: str) -> str:
        label = say(self.language, "source")
        link = f'<a class="more" href="#source-{key}" aria-label="{label}"></a>'
        return link if self._links(key) else ""

    def ending(self) -> str:
        footnotes = "".join(self.footnotes)
        text = f'<section class="footnotes"><ol>\n{footnotes}</ol></section>\n' if footnotes else ""
        if items := "".join(f"<li>{_text(note)}</li>\n" for note in notes(self.filling)):
            title = say(self.language, "notes")
            text += f'<section class="notes"><h2>{title}</h2><ul>\n{items}</ul></section>\n'
        return text

    def sources(self) -> str:
        return "".join(map(self._source, self.linked))

    def _source(self, key: str) -> str:
        lines = "".join(
            f"<dt>{say(self.language, name)}</dt>"
            + (
                f"<dd><pre>{escape(text)}</pre></dd>"
                if name == "sql"
                else f"<dd>{_text(text)}</dd>"
            )
            for name, text in source_lines(self.filling, key)
        )
        # A link to no element closes the panel and leaves the page where it is.
        close = f'<a class="close" href="#-" aria-label="{say(self.language, "close")}"></a>'
        title = f"<strong>{say(self.language, 'source')}</strong>"
        content = f"{close}{title}<dl>{lines}</dl>{self._rows(key)}"
        return f'<aside class="source" id="source-{key}">{content}</aside>\n'

    def _rows(self, key: str) -> str:
        """The first rows behind a chart or a paragraph, which do not show them all."""
        filled = self.filling.filled[key]
        if not (filled.chart or filled.text) or not (filled.result and filled.result.rows):
            return ""
        fields, formatter = fields_of(filled, filled.result), self.filling.formatter
        rows = build_grid(key, filled.result, fields, formatter, _SOURCE_ROWS)
        return _grid(rows) + (f'<p class="remark">{_text(rows.remark)}</p>' if rows.remark else "")
