"""A locale's number patterns, and its words in its own script. Each is looked up once."""

import copy
from functools import cache
from typing import TYPE_CHECKING, Any

from ttgraph.errors import InputError
from ttgraph.language.wordlists import load

if TYPE_CHECKING:
    from babel import Locale


@cache
def locale_named(name: str) -> "Locale":
    from babel import Locale, UnknownLocaleError

    try:
        locale = Locale.parse(name.strip().replace("-", "_"))
    except (UnknownLocaleError, ValueError, TypeError):
        raise InputError(
            f"There is no locale {name!r}.", "Give one such as en_US, de_DE or zh_CN."
        ) from None
    return locale


@cache
def number_pattern(locale: str, unit: str | None, digits: int) -> Any:
    known = locale_named(locale)
    patterns = {
        "currency": known.currency_formats["standard"],
        "percent": known.percent_formats[None],
    }
    pattern = copy.copy(patterns.get(unit or "", known.decimal_formats[None]))
    pattern.frac_prec = (digits, digits)
    return pattern


@cache
def phrases_in(name: str, language: str, traditional: bool) -> Any:
    words = load(name)[language]
    return in_traditional(words) if traditional else words


def in_traditional(words: Any) -> Any:
    if isinstance(words, dict):
        return {key: in_traditional(value) for key, value in words.items()}
    if isinstance(words, list):
        return [in_traditional(value) for value in words]
    return _converter().convert(words) if isinstance(words, str) else words


@cache
def _converter() -> Any:
    from opencc import OpenCC

    return OpenCC("s2tw")
