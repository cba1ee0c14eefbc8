"""Finding `{{ … }}` in text, and the numbered marks that hold their places afterwards."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

# Unicode keeps these for a program's inner use, so no parser gives them a meaning.
OPEN, CLOSE, GLUE = "\ufdd0", "\ufdd1", "\ufdd2"
MARK = re.compile(f"{OPEN}(\\d+){CLOSE}")

_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff\ufdd0-\ufdef\ufffe\uffff]")
_BRACES = re.compile(r"\\?[{｛]{2}|[}｝]{2}")
_SQL_START = re.compile(r"\s*+(?:[\w ]{1,30}[:：])?[\s(]*+(?:select|with)\b", re.IGNORECASE)
_HALF_OPEN = re.compile(r'[{｛][^{}｛｝"]*\Z')
_QUOTE = re.compile("['‘’]")
_LONGEST_LITERAL = 2_000


@dataclass(frozen=True)
class Found:
    """A placeholder in a text, or a mistake where one was meant."""

    start: int
    end: int
    body: str | None
    """What stands between the braces. None for the backslash of `\\{{`, and for a mistake."""
    mistake: str = ""


LOOSE_MINUS = re.compile(r"(?<![A-Za-z0-9])-(?=[A-Z]{0,2}[$€£¥￥]\d)")
"""A line may break between it and its amount, which would then read as a gain."""


def mark(number: int) -> str:
    return f"{OPEN}{number}{CLOSE}"


def printable(text: str) -> str:
    """`text` without the characters that XML forbids, and without any of our marks."""
    return _UNPRINTABLE.sub("", text)


def has_braces(text: str) -> bool:
    return _BRACES.search(text) is not None


def braces_in(text: str) -> str:
    """A `{` for each pair of braces that opens, and a `}` for each that closes."""
    return "".join("}" if pair[-1] in "}｝" else "{" for pair in _BRACES.findall(text))


def find_placeholders(text: str) -> Iterator[Found]:
    position, escaped = 0, False
    while braces := _BRACES.search(text, position):
        start, position = braces.span()
        if braces[0].startswith("\\"):
            escaped = True
            yield Found(start, start + 1, None)
        elif braces[0][0] in "}｝":
            if not escaped and _lacks_a_brace(text, start):
                yield Found(start, position, None, "}} has no {{ before it. Add the brace.")
            escaped = False
        elif closing := _closing(text, position):
            yield Found(start, closing.end(), text[position : closing.start()])
            position = closing.end()
        else:
            opening = text[start : start + 40].partition("\n")[0].strip()
            yield Found(start, position, None, f"“{opening}” is never closed. Add }}}}.")


def _lacks_a_brace(text: str, at: int) -> bool:
    # Nested braces, as in JSON or CSS, also end in }} and are no mistake.
    line = text[max(0, at - _LONGEST_LITERAL) : at].rpartition("\n")[2]
    return line.count("{") - line.count("}") < 2 and _HALF_OPEN.search(line) is not None


def _closing(text: str, start: int) -> re.Match[str] | None:
    position, is_sql = start, _SQL_START.match(text, start)
    while braces := _BRACES.search(text, position):
        literal_end = _end_of_literal(text, position, braces) if is_sql else None
        if literal_end is None:
            return braces if braces[0][0] in "}｝" else None
        position = literal_end
    return None


def _end_of_literal(text: str, start: int, braces: re.Match[str]) -> int | None:
    """Where an SQL string ends, if `braces` are part of it, as in '{"a": {"b": 1}}'."""
    parts = _QUOTE.split(text[start : braces.end()])
    if len(parts) % 2 or "{" not in parts[-1]:
        return None
    quote = _QUOTE.search(text, braces.end(), braces.end() + _LONGEST_LITERAL)
    return quote.end() if quote else None
