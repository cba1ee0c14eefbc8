"""PDF from a Markdown template, set by Typst. Text reaches it only as strings, never as markup."""

import importlib.util
import re
import tempfile
from functools import cache
from pathlib import Path

import typst

from ttgraph.documents.filling import Filling
from ttgraph.documents.layout import (
    address,
    alignments,
    lifted,
    plain,
    runs,
    title_of,
    without_html,
)
from ttgraph.documents.marks import LOOSE_MINUS
from ttgraph.documents.notes import notes
from ttgraph.documents.outline import (
    Aside,
    Block,
    Items,
    Paragraph,
    Span,
    Table,
    Verbatim,
    text_of,
)
from ttgraph.documents.pictures import picture_type, size_in_points
from ttgraph.documents.pieces import Figure, Grid, Piece, Words
from ttgraph.documents.tables import TONE_COLOURS, Cell, Part, column_shares, fitted
from ttgraph.documents.words import say
from ttgraph.errors import RunError
from ttgraph.storage import writing

_LATIN = ("Inter", "Segoe UI", "Helvetica Neue", "Arial", "Liberation Sans", "DejaVu Sans")
_CHINESE = (
    *("PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC", "Noto Sans SC", "Source Han Sans SC"),
    *("Hiragino Sans GB", "WenQuanYi Micro Hei", "WenQuanYi Zen Hei", "SimHei", "SimSun"),
    *("Noto Serif CJK SC", "Microsoft JhengHei", "PingFang TC", "Droid Sans Fallback"),
)
_HAN = re.compile("[\u4e00-\u9fff]")
_STYLES = {"raised": "super", "strike": "strike", "italic": "emph", "bold": "strong"}
_ALIGNS = ("left", "center", "right")
_TEXT_WIDTH = 455
_TABLE_POINTS = 9.5
_ROWS_KEPT_TOGETHER = 12


def write_pdf(filling: Filling, blocks: list[Block]) -> bytes:
    writer = _Writer(filling)
    pages = "\n".join([writer.blocks(blocks), writer.ending()])
    fonts, installed = _fonts()
    chinese = [family for family in _CHINESE if family in installed]
    if not chinese and _HAN.search(pages):
        filling.warnings.append(
            "No font for Chinese was found, so the PDF may show boxes. "
            "Install Noto Sans CJK (the package fonts-noto-cjk)."
        )
    latin = next((family for family in _LATIN if family in installed), _LATIN[-1])
    # Chinese text takes its quotation marks and dashes from the Chinese font.
    first = (
        f'(name: "{latin}", covers: "latin-in-cjk")' if filling.language == "zh" else f'"{latin}"'
    )
    title = title_of(blocks, filling.pieces, filling.template.path.stem)
    paper = {"a4": "a4", "letter": "us-letter"}[filling.settings.paper]
    report = (
        f'#let report = (title: {_string(title)}, lang: "{filling.language}", paper: "{paper}", '
        f"fonts: {_array([first, *map(_string, chinese[:1])])})"
    )
    source = f"{report}\n{Path(__file__).with_suffix('.typ').read_text('utf-8')}\n#{{\n{pages}\n}}"
    return _compile(source, writer.files, fonts)


def _compile(source: str, files: dict[str, bytes], fonts: typst.Fonts) -> bytes:
    with writing(Path(tempfile.gettempdir())), tempfile.TemporaryDirectory() as folder:
        for name, content in {**files, "main.typ": source.encode()}.items():
            Path(folder, name).write_bytes(content)
        try:
            pdf = typst.Compiler(str(Path(folder, "main.typ")), folder, fonts).compile()
        except typst.TypstError as error:
            raise RunError(
                f"The PDF could not be made: {error.message}.",
                "Check the template's pictures, or write .docx or .html.",
            ) from None
    assert isinstance(pdf, bytes)
    return pdf


@cache
def _fonts() -> tuple[typst.Fonts, frozenset[str]]:
    """The system's fonts, and matplotlib's, so that a bare machine has a sans-serif one too."""
    spec = importlib.util.find_spec("matplotlib")
    own = [str(Path(spec.origin).parent / "mpl-data/fonts/ttf")] if spec and spec.origin else []
    fonts = typst.Fonts(font_paths=own)
    return fonts, frozenset(fonts.families())


def _string(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def _array(items: list[str]) -> str:
    return f"({''.join(item + ', ' for item in items)})"


def _content(expressions: list[str]) -> str:
    return "{[]; " + "; ".join(expressions) + "}"


def _sheet(cells: list[list[str]], texts: list[list[str]], aligns: list[str]) -> str:
    shares, size = column_shares(texts, _TEXT_WIDTH, _TABLE_POINTS)
    return _table(cells[:1], cells[1:], shares, size, aligns, len(str(texts)))


def _grid(part: Part) -> str:
    def written(cell: Cell) -> str:
        text = _string(cell.text)
        return f'text(fill: rgb("{TONE_COLOURS[cell.tone]}"), {text})' if cell.tone else text

    grid = part.grid
    groups = [
        [f"group({c.span}, {written(c)})" if c.text else "[]" for c in row if c.span]
        for row in grid.head[:-1]
    ]
    body = [
        [f"{row.kind}({written(cell)})" if row.bold else written(cell) for cell in row.cells]
        for row in grid.body
    ]
    head = [*groups, list(map(written, grid.head[-1]))]
    aligns = ["right" if numeric else "left" for numeric in grid.numeric]
    return _table(head, body, part.shares, part.size, aligns, len(str(grid.rows)))


def _table(
    head: list[list[str]],
    body: list[list[str]],
    shares: list[float],
    size: float,
    aligns: list[str],
    characters: int,
) -> str:
    arguments = [
        _array([f"{share:.3f}fr" for share in shares]),
        _array([align if align in _ALIGNS else "left" for align in aligns]),
        f"{size}pt",
        str(len(head)),
        _array([cell for row in head for cell in row]),
        *(cell for row in body for cell in row),
    ]
    long = len(head) + len(body) > _ROWS_KEPT_TOGETHER or characters > 2000
    return f"block(breakable: {str(long).lower()}, sheet({', '.join(arguments)}))"


class _Writer:
    def __init__(self, filling: Filling) -> None:
        self.filling, self.pieces = filling, filling.pieces
        self.files: dict[str, bytes] = {}

    def blocks(self, blocks: list[Block], *, nested: bool = False) -> str:
        return "{[]\n" + "\nparbreak()\n".join(self._block(b, nested) for b in blocks) + "\n}"

    def _inner(self, blocks: list[Block]) -> str:
        return self.blocks(blocks, nested=True)

    def _block(self, block: Block, nested: bool) -> str:
        match block:
            case Paragraph():
                return "\nparbreak()\n".join(map(self._part, lifted(block, self.pieces)))
            case Table():
                cells = [[self._inner(cell) for cell in row] for row in block.rows]
                texts = [[plain(text_of(cell), self.pieces) for cell in row] for row in block.rows]
                return _sheet(cells, texts, alignments(block, self.pieces))
            case Items():
                items = ", ".join(map(self._inner, block.items))
                ordered = f"enum(start: {block.start}, {items})"
                return f"list({items})" if block.start is None else ordered
            case Aside():
                return f"aside({self._inner(block.blocks)})"
            case Verbatim(html=True):
                return self.blocks(without_html(block), nested=nested)
            case Verbatim():
                return f"code({_string(plain(block.text, self.pieces))})"
        return "pagebreak(weak: true)" if block.new_page and not nested else "rule()"

    def _part(self, part: Paragraph | Grid | Figure) -> str:
        if isinstance(part, Grid):
            table = "; ".join(map(_grid, fitted(part, _TEXT_WIDTH, _TABLE_POINTS)))
            remark = f"block(sticky: true, {{{table}}}); remark({_string(part.remark)})"
            return remark if part.remark else table
        if isinstance(part, Figure):
            from ttgraph.charts import render

            picture = render(part.spec, "png" if self.filling.settings.png_charts else "svg")
            return self._image(picture, part.spec.alt, "100%")
        spans = [run for span in part.spans if not span.html for run in runs(span, self.pieces)]
        content = _content([self._span(*run) for run in spans])
        content = f"caption({content})" if part.is_caption else content
        return f"heading(level: {part.heading}, {content})" if part.heading else content

    def _span(self, span: Span, piece: Piece | None) -> str:
        words = plain(span.text, self.pieces)
        words = LOOSE_MINUS.sub("-\u2060", words) if piece else words
        text = f"{'raw' if span.code else 'text'}({_string(words)})"
        if span.picture and (content := span.picture.content):
            size = size_in_points(content)
            if size or picture_type(content) == "svg":
                width = f"{min(size[0], _TEXT_WIDTH):.0f}pt" if size else "auto"
                text = f"box({self._image(content, words, width)})"
        elif isinstance(piece, Words) and piece.state not in ("value", "prose"):
            text = f"{piece.state}({text})"
        for style, function in _STYLES.items():
            text = f"{function}({text})" if getattr(span, style) else text
        link = address(span.link, self.pieces) if span.link else ""
        return f"link({_string(link)}, {text})" if link else text

    def _image(self, content: bytes, alt: str, width: str) -> str:
        name = f"{len(self.files)}.{picture_type(content)}"
        self.files[name] = content
        return f'image("{name}", width: {width}, alt: {_string(alt)})'

    def ending(self) -> str:
        if not (found := notes(self.filling)):
            return ""
        title, items = _string(say(self.filling.language, "notes")), map(_string, found)
        return f"v(1em); rule(); remark({{strong({title}); list({', '.join(items)})}})"
