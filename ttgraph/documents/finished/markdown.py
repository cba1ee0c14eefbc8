"""A finished report in Markdown. Each passage knows where its characters are in the source."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from ttgraph.documents.finished.passages import Changes, Edit, Finished, Passage
from ttgraph.documents.markdown.read import read_markdown
from ttgraph.documents.markdown.text import escape
from ttgraph.documents.outline import Paragraph, Verbatim

_MARKUP = re.compile(
    r"\\(?P<escaped>[^\w\s])|(?P<entity>&#?\w{1,10};)|(?P<newline><br\s*/?>)"
    r"|<!--.*?-->|!\[[^\[\]]*\]\([^()]*\)|\]\([^()]*\)|\[(?=[^\[\]]*\]\()|\[\^\w+\]:?"
    r"|</?[a-zA-Z][^<>]*>|https?://\S+|[*`]+|~~|(?<!\w)_+|_+(?!\w)",
    re.DOTALL,
)
_CODE = re.compile(r"\A\s*<(style|script)\b", re.IGNORECASE)
_Range = tuple[int, int]


class FinishedMarkdown(Finished):
    def __init__(self, source: str) -> None:
        super().__init__()
        self._source = source
        self._lines = [0, *accumulate(len(line) + 1 for line in source.split("\n"))]
        self._reached = 0
        self._read([read_markdown(source, None, keep_wrapping=True)])

    def _passages(self, block: Paragraph | Verbatim) -> Iterator[Passage]:
        line, content = block.origin
        if isinstance(block, Verbatim) and (not block.html or _CODE.match(content)):
            # Code is not the report's own words.
            return
        self._reached = max(self._reached, self._lines[line])
        shown = list(self._shown(content))
        text = "".join(character for character, _ in shown)
        yield Passage(text, f"line {line + 1}", [place for _, place in shown])

    def _shown(self, content: str) -> Iterator[tuple[str, _Range]]:
        """Each character that a reader sees, with its range in the source."""
        places, position = self._places(content), 0
        for found in (*_MARKUP.finditer(content), None):
            stop = found.start() if found else len(content)
            yield from ((content[at], (places[at], places[at] + 1)) for at in range(position, stop))
            if found:
                position = found.end()
                text = found["escaped"] or html.unescape(found["entity"] or "")
                whole = places[stop], places[position - 1] + 1
                yield from ((each, whole) for each in text or "\n" * bool(found["newline"]))

    def _places(self, content: str) -> list[int]:
        """The parser gives a block's text without its indents, and a cell's without `\\|`."""
        places: list[int] = []
        for piece in filter(None, re.split(r"(\n|\||\s+)", content)):
            at = self._reached if piece.isspace() else self._source.find(piece, self._reached)
            if not places and piece[0].isdigit() and re.match(r"\d+[.)]\s", self._source[at:][:12]):
                # That is the number of its list item, unless its text begins so too.
                is_own = re.match(r"\d+[.)](\s|$)", content)
                at = at if is_own else self._source.find(piece, self._source.find(" ", at))
            at = max(at, self._reached)
            places += range(at, at + len(piece))
            self._reached = at + len(piece) * (not piece.isspace())
        return places

    def rewritten(self, changes: Changes) -> bytes:
        cuts = [(*self._range(edit), edit.text) for edit in changes.edits]
        for passage in changes.dropped:
            line = bisect_right(self._lines, passage.origin[0][0]) - 1
            cuts.append((self._lines[line], self._lines[line + 1], ""))
        parts, position = [], 0
        for start, end, text in sorted(cuts, key=lambda cut: cut[:2]):
            parts += [self._source[position:start], text]
            position = end
        return ("".join(parts) + self._source[position:]).encode()

    def commented(self, comments: Sequence[Edit]) -> bytes:
        edits = [Edit(c.passage, c.end, c.end, f" ⚠ \\[{escape(c.text)}\\]") for c in comments]
        return self.rewritten(Changes(edits))

    def _range(self, edit: Edit) -> _Range:
        places: list[_Range] = edit.passage.origin
        if edit.start < edit.end:
            return places[edit.start][0], places[edit.end - 1][1]
        at = places[edit.start - 1][1] if edit.start else places[0][0]
        return at, at
