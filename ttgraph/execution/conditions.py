"""One condition that lets in the rows of several queries, and costs little for each row."""

import re
from collections.abc import Iterable
from itertools import groupby

Tests = tuple[str, ...]
"""SQL conditions that must all hold."""

_DAY = re.compile(r":d(\d{8})|'(\d{4}-\d\d-\d\d)'")
_NAME = r"""(?:[^\W\d]\w*|"[^"]+"|`[^`]+`)"""
_ONE_VALUE = re.compile(rf"({_NAME}(?:\.{_NAME})*) ?= ?(?:'(?:[^']|'')*'|:\w+|\d+)")


def all_of(tests: Iterable[str]) -> str:
    return " AND ".join(f"({test})" for test in tests)


def where(tests: Iterable[str]) -> str:
    condition = all_of(filter(None, tests))
    return f" WHERE {condition}" if condition else ""


def has_a_day(test: str) -> bool:
    return _DAY.search(test) is not None


def key_of(test: str) -> str:
    """The column that `test` holds to one value, if that is all that it does."""
    return found[1] if (found := _ONE_VALUE.fullmatch(test)) else ""


def any_of(choices: Iterable[Tests]) -> str:
    """Empty if one of the choices lets in every row."""
    different = sorted(set(choices))
    if not all(different):
        return ""
    return " OR ".join(f"({all_of(tests)})" for tests in _joined_periods(different))


def _joined_periods(choices: list[Tests]) -> list[Tests]:
    """Twelve months in a row become one year."""
    periods = sorted(filter(None, map(_period, choices)))
    joined = [tests for tests in choices if not _period(tests)]
    for _, alike in groupby(periods, key=lambda period: period[0]):
        last_end = ""
        for _, start, end, (lower, upper) in alike:
            if start > last_end:
                joined.append((lower, upper))
            elif end > last_end:
                joined[-1] = (joined[-1][0], upper)
            last_end = max(last_end, end)
    return joined


def _period(tests: Tests) -> tuple[Tests, str, str, Tests] | None:
    """Of `x >= day AND x < day`: its shape without the days, each day, and its two tests."""
    days = [_DAY.findall(test) for test in tests]
    if [len(found) for found in days] != [1, 1]:
        return None
    shape = tuple(_DAY.sub("?", test) for test in tests)
    left, _, limit = shape[0].rpartition(" >= ")
    if (
        shape[1] != f"{left} < {limit}"
        or "?" not in limit
        or re.search(r"\b(OR|NOT)\b", left, re.I)
    ):
        return None
    start, end = ("".join(found[0]).replace("-", "") for found in days)
    return shape, start, end, tests
