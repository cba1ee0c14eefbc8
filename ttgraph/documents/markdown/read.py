"""Markdown to an outline."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ttgraph.documents.marks import GLUE
from ttgraph.documents.outline import (
    Aside,
    Block,
    Items,
    Paragraph,
    Picture,
    Rule,
    Span,
    Table,
    Verbatim,
)
from ttgraph.documents.pictures import read_picture

_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(?:[\w-]+:.*\n)(?:.*\S.*\n){0,50}?---[ \t]*\n")
# CommonMark does not close the bold in **销售额：**五万, as it expects a space after punctuation.
_WIDE_PUNCTUATION = "[“”‘’、。《》「」【】！（），：；？％%]"
_TIGHT_EMPHASIS = re.compile(
    rf"(?<={_WIDE_PUNCTUATION})(?=\*\*[^\s*])|(?<=[^\s*]\*\*)(?={_WIDE_PUNCTUATION})"
)
_WIDE = re.compile("[\u2e80-\u9fff\uff00-\uffef]")
_LINE_BREAK = re.compile(r"<br\s*/?>", re.IGNORECASE)
_STYLES = {"strong": "bold", "em": "italic", "s": "strike"}


class _Parser(MarkdownIt):
    def normalizeLink(self, url: str) -> str:
        # Quoting would hide the marks in an address.
        return url


@cache
def _parser() -> MarkdownIt:
    parser = _Parser("commonmark").enable(["table", "strikethrough"])
    # The parser builds its tables of rules at first use, which threads must not race for.
    parser.parse("> - *a*\n\nb\nc")
    return parser


def read_markdown(text: str, folder: Path | None, *, keep_wrapping: bool = False) -> list[Block]:
    """The outline of `text`, with the pictures that it names in `folder`."""
    text = _FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), text)
    text = _TIGHT_EMPHASIS.sub(GLUE, text)
    return _Reader(iter(_parser().parse(text)), folder, keep_wrapping).blocks()


def _origin(token: Token) -> tuple[int, str]:
    return token.map[0] if token.map else 0, token.content.replace(GLUE, "")


class _Reader:
    def __init__(self, tokens: Iterator[Token], folder: Path | None, keep_wrapping: bool) -> None:
        self.tokens, self.folder, self.keep_wrapping = tokens, folder, keep_wrapping

    def _children(self) -> Iterator[Token]:
        """The tokens up to the one that closes the current element."""
        for token in self.tokens:
            if token.nesting < 0:
                return
            yield token

    def blocks(self) -> list[Block]:
        return [self._block(token) for token in self._children()]

    def _block(self, token: Token) -> Block:
        match token.type:
            case "paragraph_open" | "heading_open":
                return self._paragraph(token)
            case "bullet_list_open" | "ordered_list_open":
                start = int(token.attrs.get("start", 1)) if token.tag == "ol" else None
                return Items([self.blocks() for _ in self._children()], start)
            case "blockquote_open":
                return Aside(self.blocks())
            case "table_open":
                rows = [self._row() for _ in self._children() for _ in self._children()]
                return Table(rows)
            case "hr":
                return Rule()
        text = token.content.replace(GLUE, "").rstrip("\n")
        return Verbatim(text, token.type == "html_block", _origin(token))

    def _row(self) -> list[list[Block]]:
        return [[self._paragraph(cell)] for cell in self._children()]

    def _paragraph(self, opening: Token) -> Paragraph:
        [inline] = self._children()
        return Paragraph(
            list(self._spans(inline.children or [])),
            origin=_origin(inline),
            heading=int(opening.tag[1]) if opening.type == "heading_open" else 0,
            align=str(opening.attrs.get("style", "")).removeprefix("text-align:"),
        )

    def _spans(self, tokens: list[Token]) -> Iterator[Span]:
        styles = [Span("")]
        for number, token in enumerate(tokens):
            style, text = styles[-1], token.content.replace(GLUE, "")
            if token.nesting < 0:
                styles.pop()
            elif token.type == "link_open":
                styles.append(replace(style, link=str(token.attrs["href"])))
            elif token.nesting > 0:
                styles.append(replace(style, **{_STYLES[token.tag]: True}))  # type: ignore[arg-type]
            elif token.type == "softbreak":
                yield replace(style, text=self._wrap(tokens[number - 1].content))
            elif token.type == "hardbreak" or _LINE_BREAK.fullmatch(text):
                yield replace(style, text="\n")
            elif token.type == "image":
                yield replace(style, text=text, picture=self._picture(str(token.attrs["src"])))
            elif text:
                code, html = token.type == "code_inline", token.type == "html_inline"
                yield replace(style, text=text, code=code, html=html)

    def _wrap(self, before: str) -> str:
        if self.keep_wrapping:
            return "\n"
        return "" if _WIDE.match(before[-1:]) else " "

    def _picture(self, source: str) -> Picture:
        return Picture(source, read_picture(source, self.folder) if self.folder else None)
