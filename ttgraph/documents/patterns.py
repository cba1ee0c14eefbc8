"""The options that make a value look as its author wrote it: `pattern` and `rename`."""

import re
from typing import Any

from ttgraph.documents.grammar import Tag
from ttgraph.documents.pieces import Gap
from ttgraph.language import Formatter, bucket_start, load, parse_format

_DIGITS = re.compile(r"[#,]*0+(?:\.(0+))?")
_AMOUNT = re.compile(r"[<>]?\d(?:[\d.,'’\s]*\d)?")
_IN_WORDS = "words"


def format_for(tag: Tag, own: str | None) -> str | None:
    """The format that gives a number the decimals of the tag's pattern, and no unit."""
    digits = _DIGITS.search(tag.pattern)
    if digits is None:
        return tag.format or own
    name = parse_format(tag.format)[0]
    keeps = name in (*load("formats")["scaled_formats"], "fraction", "unscaled")
    return f"{name if keeps else 'number'}:{len(digits[1] or '')}"


def in_pattern(text: str, pattern: str, formatter: Formatter) -> str:
    """A number's text, set in a pattern such as `+#,##0.0;-#,##0.0`."""
    amount = _AMOUNT.search(text)
    if amount is None or not pattern:
        return text
    if pattern == _IN_WORDS:
        return _spelt(amount[0], formatter.language) or text
    positive, _, negative = pattern.partition(";")
    is_negative = any(sign in text[: amount.end()] for sign in "-−")
    chosen = (negative or f"-{positive}") if is_negative else positive
    digits = _DIGITS.search(chosen)
    if digits is None:
        raise Gap(f"The pattern {pattern} has no digits. Write one such as #,##0.0.")
    shown = amount[0] if "," in digits[0] else amount[0].replace(formatter.symbols[0], "")
    return chosen[: digits.start()] + shown + chosen[digits.end() :]


def _spelt(digits: str, language: str) -> str:
    words = load("numbers")[language]
    names = words["digits"] | words["scales"] if language == "zh" else words["cardinals"]
    return next((name for name, value in names.items() if str(value) == digits), "")


def restyled(value: Any, text: str, tag: Tag, formatter: Formatter) -> str:
    """`text`, which shows a date or a name, as the tag's options would have it."""
    from babel.dates import format_date

    if tag.pattern and (day := bucket_start(value)):
        try:
            value = text = str(format_date(day, tag.pattern, formatter.locale))
        except (KeyError, ValueError, AttributeError):
            raise Gap(f"{tag.pattern} is no pattern of a date. Write one as d MMMM y.") from None
    text = dict(tag.renames).get(str(value), text)
    return text.upper() if tag.capitals else text
