"""A Markdown template's text, with marks for its placeholders and its blocks set on whole lines."""

import re
from collections.abc import Iterator

from ttgraph.documents.marks import MARK, find_placeholders, mark, printable
from ttgraph.documents.tags import Section, Tags

_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
# "#\u00a0Markets" looks like a heading to its author, and its placeholders depend on that.
_ODD_SPACE = re.compile(r"^([ \t]*+(?:#{1,6}|[-*+]|\d{1,9}\.))[\u00a0\u3000]", re.MULTILINE)
_LEAD = re.compile(r"[ \t>]*(?:(?:[-*+]|\d{1,9}[.)]|#{1,6})[ \t]+)?")
_ITEM = re.compile(r"[ \t>]*(?:[-*+]|\d{1,9}[.)])[ \t]")
_PIPE = re.compile(r"(?<!\\)\|")
_DELIMITER_ROW = re.compile(r"(?=[^|]*\|)(?=[^-]*-)[ \t>|:-]+")


def mask(text: str, tags: Tags) -> str:
    """`text` with a mark for each placeholder. Those in HTML comments are left as they are."""
    text = _ODD_SPACE.sub(r"\1 ", printable(text).lstrip("\ufeff"))
    searched = _COMMENT.sub(lambda comment: " " * len(comment[0]), text)
    parts, position, line = [], 0, 1
    for found in find_placeholders(searched):
        line += text.count("\n", position, found.start)
        parts += [text[position : found.start], tags.take(found, f"line {line}")]
        line += text.count("\n", found.start, found.end)
        position = found.end
    tags.close_story()
    return "".join(parts) + text[position:]


def table_lines(lines: list[str]) -> set[int]:
    """The numbers of the lines that are rows of a table."""
    rows: set[int] = set()
    for number, line in enumerate(lines):
        if number and _DELIMITER_ROW.fullmatch(line):
            rows |= {number - 1, number}
        elif number - 1 in rows and (_PIPE.search(line) or MARK.fullmatch(line.strip())):
            rows.add(number)
    return rows


def set_blocks(masked: str, tags: Tags) -> str:
    """Move the marks of blocks that span lines or rows to the edges of those lines."""
    if not tags.sections:
        return masked
    lines = _Lines(masked, tags)
    for section in tags.sections.values():
        lines.place(section)
    return "".join(lines.joined())


class _Lines:
    def __init__(self, masked: str, tags: Tags) -> None:
        self.tags = tags
        self.lines = masked.removesuffix("\n").split("\n")
        self.rows = table_lines(self.lines)
        self.line_of = {
            int(found): n for n, line in enumerate(self.lines) for found in MARK.findall(line)
        }
        self.before: set[int] = set()
        self.after: set[int] = set()

    def place(self, section: Section) -> None:
        first, last = self.line_of[section.opening], self.line_of[section.end]
        if first == last and not self._takes_the_line(section, first):
            return
        edges = [self._edge(number) for number in section.numbers]
        if first != last and None in edges:
            # Markdown is text, so a block may also start and end in the middle of lines.
            section.inline = all(line.strip() for line in self.lines[first:last])
            if first in self.rows:
                self.tags.blame(section.opening, "Start and end it at the edges of table rows.")
            return
        if first == last:
            edges = [self.before, self.after]
        for number, edge in zip(section.numbers, edges, strict=True):
            (self.before if edge is None else edge).add(number)
        self._frame(section, first, last)

    def _takes_the_line(self, section: Section, at: int) -> bool:
        line = self.lines[at]
        head, _, rest = line.partition(mark(section.opening))
        body, _, tail = rest.partition(mark(section.end))
        if at in self.rows and _PIPE.search(body):
            if section.otherwise is None:
                return True
            self.tags.blame(section.otherwise, "Between cells, give it a row of its own.")
        whole = _LEAD.fullmatch(head) and not tail.strip()
        return bool(whole) and section.otherwise is None

    def _edge(self, number: int) -> set[int] | None:
        """The side of its line that a tag moves to, if nothing is printed between them."""
        at = self.line_of[number]
        head, _, tail = self.lines[at].partition(mark(number))
        starts = _LEAD.fullmatch(self._bare(head, at)) is not None
        ends = not self._bare(tail, at).strip()
        if self.tags.tags[number].role == "end":
            return self.after if ends else self.before if starts else None
        return self.before if starts else self.after if ends else None

    def _bare(self, text: str, at: int) -> str:
        text = MARK.sub(lambda m: m[0] if self.tags.tags[int(m[1])].role == "fill" else "", text)
        return _PIPE.sub("", text) if at in self.rows else text

    def _frame(self, section: Section, first: int, last: int) -> None:
        body = [n for n in range(first, last + 1) if self._bare(self.lines[n], n).strip()]
        section.inline = False
        if body and body[0] in self.rows and body[0] - 1 in self.rows:
            section.frame = ("| ", " |\n")
        else:
            section.frame = ("\n", "\n\n")
            tight = body and _ITEM.match(self.lines[body[0]])
            section.between = "" if tight else "\n"

    def joined(self) -> Iterator[str]:
        for at, line in enumerate(self.lines):
            numbers = [int(found) for found in MARK.findall(line)]
            moved = [n for n in numbers if n in self.before or n in self.after]
            for number in moved:
                line = line.replace(mark(number), "")
            if moved and not (_PIPE.sub("", line) if at in self.rows else line).strip(" \t>"):
                yield from map(mark, moved)
                continue
            yield from (mark(n) for n in moved if n in self.before)
            yield line + "\n"
            yield from (mark(n) for n in moved if n in self.after)
