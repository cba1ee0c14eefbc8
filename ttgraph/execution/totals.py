"""Finds the SELECTs of a query that boil rows down to one, and cuts them into their parts.

It goes by tokens and keeps the text as written, since SQL that has been parsed and written again
may mean something slightly else.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from ttgraph.sources import tokens

_AGGREGATES = {"SUM", "COUNT", "AVG", "MIN", "MAX"}
_AROUND_AGGREGATES = {"COALESCE", "NULLIF", "CAST", "ROUND", "ABS", "IFNULL", "DECIMAL", "NUMERIC"}
_KEYWORDS = {"SELECT", "CASE", "WHEN", "THEN", "ELSE", "AND", "OR", "NOT", "IN"}
_OTHER_CLAUSES = {
    *("GROUP", "HAVING", "ORDER", "LIMIT", "OFFSET", "FETCH", "QUALIFY", "WINDOW", "FOR"),
    *("UNION", "INTERSECT", "EXCEPT", "TABLESAMPLE", "SAMPLE", "OVER", "WITHIN"),
}

Span = tuple[int, int]
"""Of tokens; the end is exclusive."""

_DAY = re.compile(r":d\d{8}\b")
_tokens = lru_cache(maxsize=128)(tokens)


@dataclass(frozen=True)
class Aggregate:
    function: str
    distinct: bool
    argument: str
    tests: tuple[str, ...]
    """Those of its own FILTER."""


@dataclass(frozen=True)
class Total:
    """A SELECT that gives one row, of aggregates and of arithmetic on them."""

    span: Span
    outputs: Span
    aggregates: tuple[tuple[Span, Aggregate], ...]
    rows: str
    """Its FROM and JOINs."""
    tests: tuple[str, ...]


class Text:
    """A query's tokens."""

    def __init__(self, sql: str, dialect: str) -> None:
        # The reports of a batch differ in their days alone, whose names are all equally long.
        self._tokens = _tokens(_DAY.sub(":d00000000", sql), dialect)
        self._written = [sql[token.start : token.end + 1] for token in self._tokens]
        # A quoted word keeps its quotes, so it is never taken for a keyword.
        self.words = [
            word if word[:1] in "'\"`" else word.upper().split()[0] for word in self._written
        ]
        self._closing: dict[int, int] = {}
        opened = []
        for at, word in enumerate(self.words):
            if word in ("(", "CASE", "["):
                opened.append(at)
            elif word in (")", "END", "]") and opened:
                self._closing[opened.pop()] = at

    def text(self, span: Span, swaps: dict[Span, str] | None = None) -> str:
        parts, at = [], span[0]
        starts = {start: (end, text) for (start, end), text in (swaps or {}).items()}
        while at < span[1]:
            apart = at > span[0] and self._tokens[at].start > self._tokens[at - 1].end + 1
            at, text = starts.get(at, (at + 1, self._written[at]))
            parts.append(f" {text}" if apart else text)
        return "".join(parts)

    def name(self, at: int) -> str:
        return self._tokens[at].text

    def totals(self) -> Iterator[Total]:
        words, done = self.words, 0
        made = {
            self.name(at - 1).upper()
            for at in range(1, len(words) - 1)
            if words[at] == "AS" and words[at + 1] in ("(", "MATERIALIZED", "NOT")
        }
        # A table of the query's own that names its columns is not told apart from a stored one.
        if "RECURSIVE" in words or any(
            words[at : at + 3] == [")", "AS", "("] for at in range(len(words))
        ):
            return
        for at, word in enumerate(words):
            if word == "SELECT" and at >= done and (at == 0 or words[at - 1] == "("):
                end = self._closing.get(at - 1, len(words))
                read = {self.name(n).upper() for n in range(at, end) if self._is_table(n)}
                if made.isdisjoint(read) and (total := self._total((at, end))):
                    done = end
                    yield total

    def _is_table(self, at: int) -> bool:
        return self.words[at - 1] in ("FROM", "JOIN", ",", "IN")

    def level(self, span: Span) -> Iterator[int]:
        """The tokens that are inside no brackets and no CASE."""
        at = span[0]
        while at < span[1]:
            yield at
            at = self._closing.get(at, at) + 1

    def _total(self, span: Span) -> Total | None:
        level = {self.words[at]: at for at in reversed(list(self.level(span)))}
        if "FROM" not in level or not _OTHER_CLAUSES.isdisjoint(level) or "DISTINCT" in level:
            return None
        outputs, rows_end = (span[0] + 1, level["FROM"]), level.get("WHERE", span[1])
        aggregates = self._aggregates(outputs)
        if not aggregates:
            return None
        tests = self._conjuncts((rows_end + 1, span[1]))
        return Total(span, outputs, aggregates, self.text((level["FROM"], rows_end)), tests)

    def _aggregates(self, span: Span) -> tuple[tuple[Span, Aggregate], ...]:
        """None at all if the outputs call any function that could be another aggregate."""
        words, found, at = self.words, [], span[0]
        while at < span[1]:
            word, calls = words[at], words[at + 1] == "("
            if word in ("SELECT", "OVER", "WITHIN"):
                return ()
            if calls and word in _AGGREGATES:
                end = self._closing.get(at + 1, span[1])
                distinct = words[at + 2] == "DISTINCT"
                argument, tests = (at + 2 + distinct, end), tuple[str, ...]()
                if any(words[n] in (",", "ORDER") for n in self.level(argument)):
                    return ()
                if words[end + 1 : end + 4] == ["FILTER", "(", "WHERE"]:
                    tests, end = (
                        self._conjuncts((end + 4, self._closing[end + 2])),
                        self._closing[end + 2],
                    )
                found.append(((at, end + 1), Aggregate(word, distinct, self.text(argument), tests)))
                at = end
            elif calls and word[-1:].isalnum() and word not in _AROUND_AGGREGATES | _KEYWORDS:
                return ()
            at += 1
        return tuple(found)

    def _conjuncts(self, span: Span) -> tuple[str, ...]:
        if span[0] >= span[1]:
            return ()
        level = list(self.level(span))
        if len(level) == 1 and self.words[span[0]] == "(" and self.words[span[0] + 1] != "SELECT":
            return self._conjuncts((span[0] + 1, span[1] - 1))
        cuts, in_between = [], False
        for at in level:
            # To MySQL, || is OR.
            if self.words[at] in ("OR", "XOR", "||"):
                return (self.text(span),)
            if self.words[at] == "AND" and not in_between:
                cuts.append(at)
            elif self.words[at] in ("BETWEEN", "AND"):
                in_between = self.words[at] == "BETWEEN"
        if not cuts:
            return (self.text(span),)
        edges = [span[0] - 1, *cuts, span[1]]
        return tuple(test for a, b in pairwise(edges) for test in self._conjuncts((a + 1, b)))
