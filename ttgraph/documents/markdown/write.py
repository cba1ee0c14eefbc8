"""Markdown as an output. A Markdown template keeps its own text, and only the marks change."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from ttgraph.documents.filling import Filling
from ttgraph.documents.markdown.source import table_lines
from ttgraph.documents.markdown.text import escape, grid_text, words_text
from ttgraph.documents.marks import MARK
from ttgraph.documents.notes import notes
from ttgraph.documents.pieces import Figure, Grid, Words
from ttgraph.documents.words import say

_FENCE = re.compile(r"[ \t>]*(`{3,}|~{3,})")
_HTML = re.compile(r"[ \t>]*</?[a-zA-Z]")
_NOT_PLAIN = re.compile(r"""[<>&"'\\`*_\[\]|~\n\r]""")
# How the author's text ends where a value stands inside an address, or inside an HTML tag.
_IN_ADDRESS = re.compile(r"(?:\]\([^)]*|<\w+:[^\s<>]*|^ {0,3}\[[^\]]+\]:[^\n]*)\Z", re.MULTILINE)
_IN_TAG = re.compile(r"""<[a-zA-Z][\w-]*\s(?:"[^"]*"|'[^']*'|[^<>"'])*+("[^"]*|'[^']*)?\Z""")
_LOOK_BACK = 2_000
_LEAD = re.compile(r"[ \t>]*(?:(?:[-*+]|\d{1,9}[.)])[ \t]+)?")


def write_markdown(filling: Filling, source: str, out: Path) -> dict[Path, bytes]:
    """The document made from `source`, which holds marks, and a file for each of its charts."""
    writer = _Writer(filling, out)
    text = "".join(writer.lines(source.rstrip("\n").split("\n")))
    # Programs read Markdown too, so the time gets no section of its own if the record holds it.
    is_dated = not filling.settings.record or bool(notes(filling, dated=False))
    if found := notes(filling, dated=is_dated):
        items = "".join(f"- {escape(note, starts_line=True)}\n" for note in found)
        text += f"\n---\n\n**{say(filling.language, 'notes')}**\n\n{items}"
    return writer.charts | {out: text.encode()}


def _reference(character: re.Match[str]) -> str:
    return f"&#{ord(character[0])};"


class _Writer:
    def __init__(self, filling: Filling, out: Path) -> None:
        self.filling, self.out = filling, out
        self.charts: dict[Path, bytes] = {}
        self.in_html = False
        self.typed = ""
        """The author's own text so far in this paragraph."""

    def lines(self, lines: list[str]) -> Iterator[str]:
        rows, fence = table_lines(lines), ""
        for number, line in enumerate(lines):
            if opening := _FENCE.match(line):
                closes = fence and opening[1].startswith(fence)
                fence = "" if closes else fence or opening[1]
            gap_before = number == 0 or not lines[number - 1].strip(" >")
            gap_after = number + 1 == len(lines) or not lines[number + 1].strip(" >")
            self.in_html = (self.in_html and not gap_before) or bool(_HTML.match(line))
            self.typed = "" if gap_before else self.typed[-_LOOK_BACK:] + "\n"
            in_row = number in rows and "|" in line
            yield self._line(line, in_row, bool(fence), (gap_before, gap_after)) + "\n"

    def _line(self, line: str, in_row: bool, in_code: bool, gaps: tuple[bool, bool]) -> str:
        parts = MARK.split(line)
        lead = _LEAD.match(parts[0])
        assert lead
        indent = re.sub(r"[^>\s]", " ", lead[0])
        written, ticks = [parts[0]], parts[0].count("`")
        self.typed += parts[0]
        for at in range(1, len(parts), 2):
            piece, after = self.filling.pieces[int(parts[at])], parts[at + 1]
            first = at == 1 and parts[0] == lead[0]
            if isinstance(piece, Figure):
                written.append(self._chart(piece))
            elif isinstance(piece, Grid) and in_row:
                rows = [" · ".join(row) for row in (piece.header, *piece.rows, [piece.remark])]
                written.append("<br>".join(escape(row) for row in rows if row))
            elif isinstance(piece, Grid):
                opening = "" if first and gaps[0] else "\n" if first else "\n\n"
                more = bool(after.strip()) or at + 2 < len(parts)
                closing = "\n\n" if more else "" if gaps[1] else "\n"
                written.append((opening + grid_text(piece) + closing).replace("\n", f"\n{indent}"))
                after = after.lstrip()
            else:
                written.append(self._words(piece, first, in_code or ticks % 2 == 1))
            written.append(after)
            self.typed = self.typed[-_LOOK_BACK:] + after
            ticks += after.count("`")
        return "".join(written)

    def _words(self, words: Words, first: bool, in_code: bool) -> str:
        if in_code:
            return " ".join(words.text.replace("`", "'").splitlines())
        if (tag := _IN_TAG.search(self.typed)) or self.in_html:
            # A backslash escapes nothing there, and a character reference works everywhere.
            text = _NOT_PLAIN.sub(_reference, words.text)
            return re.sub(r"[\s=]", _reference, text) if tag and not tag[1] else text
        if _IN_ADDRESS.search(self.typed):
            return quote(words.text)
        return words_text(words, starts_line=first)

    def _chart(self, figure: Figure) -> str:
        from ttgraph.charts import render

        png = self.filling.settings.png_charts
        name = f"{self.out.stem}-chart-{len(self.charts) + 1}.{'png' if png else 'svg'}"
        self.charts[self.out.with_name(name)] = render(figure.spec, "png" if png else "svg")
        return f"![{escape(figure.spec.alt)}]({quote(name)})"
