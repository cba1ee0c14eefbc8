"""Which rows would break each kind of assumption, if a first look shows that there may be any."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from sqlglot import exp

from ttgraph.execution.conditions import where
from ttgraph.execution.dates import DateColumns, is_in_another_form, is_undated
from ttgraph.execution.probing import Probe, flag
from ttgraph.execution.screens import Look, Screens
from ttgraph.execution.statement import Statement
from ttgraph.language import normalise
from ttgraph.semantics import (
    EXAMPLES,
    SAMPLE_ROWS,
    Assumption,
    Dates,
    Flags,
    Groups,
    Matched,
    Numbers,
    Spellings,
    Unique,
    Unrepeated,
    Use,
    own_key,
)

MOST_CLASHES = 10
"""Of the values that are spelt in several ways, so many are looked for in a query's rows."""

# Signs beside a digit or at an end tell values apart, as in 1.10 and the grade A-.
_BETWEEN_LETTERS = re.compile(r"[\u0300-\u036f]|(?<=[^\W\d_])(?:[ .'_-]+(?=[^\W\d_])|\.$)")
_NUMBER = r"'^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)? *$'"


@dataclass(frozen=True)
class Doubt:
    assumption: Assumption
    phrase: str
    test: str
    """SQL that picks the rows at fault, among those of the query. Empty if none is to blame."""
    shown: str
    """The name of the column that gives an example."""
    spoils: bool
    """Whether the figure would be wrong, and not only incomplete."""
    words: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class _RowTest:
    """One that needs nothing but the value."""

    phrase: str
    sql: Callable[[str], str]
    spoils: bool = True


class Doubts:
    def __init__(self, probe: Probe, dates: DateColumns) -> None:
        self._probe = probe
        self._dates = dates
        self._screens = Screens(probe)
        self._clashes: dict[Look, list[list[str]]] = {}
        self._alike: dict[Look, dict[str, list[str]]] = {}

    def screen(self, statements: Iterable[Statement]) -> None:
        """Take the first look for all of them at once."""
        self._screens.take(
            look
            for statement in statements
            for assumption in statement.assumptions
            for look in self._looks(assumption, statement)
        )

    def about(self, assumption: Assumption, statement: Statement) -> Iterator[Doubt]:
        match assumption:
            case Dates():
                return self._about_dates(assumption)
            case Unique():
                return self._about_repeats(assumption, statement)
            case Unrepeated():
                return self._about_copies(assumption, statement)
            case Matched():
                return self._about_orphans(assumption, statement)
            case Spellings():
                return self._about_spellings(assumption, statement)
            case Groups():
                return self._about_groups(assumption, statement)
        return self._about_values(assumption, statement)

    def _looks(self, assumption: Assumption, statement: Statement) -> list[Look]:
        use, join = assumption.use, ""
        column = self._probe.name(use.column.name, "t")
        if isinstance(assumption, Spellings | Groups):
            outputs = [self._probe.text(column)]
        elif isinstance(assumption, Matched):
            name, parent = self._probe.name, assumption.pairs[0][1]
            alias = f"{use.column.name[:25]} {parent.table.name[-25:]} {len(assumption.pairs)}"
            on = (
                f"{name(b.column.name, alias)} = {name(a.column.name, 't')}"
                for a, b in assumption.pairs
            )
            join = f" LEFT JOIN {self._probe.table(parent.table, alias)} ON {' AND '.join(on)}"
            outputs = [flag(self._is_orphan(use, column, name(parent.column.name, alias)))]
        else:
            outputs = [flag(test.sql(column)) for test in self._row_tests(assumption)]
        window = statement.window(use) if outputs else ()
        return [self._screens.look(use.table, output, window, join) for output in outputs]

    def _row_tests(self, assumption: Assumption) -> list[_RowTest]:
        if isinstance(assumption, Flags):
            return [_RowTest("not_flag", lambda x: f"{x} NOT IN (0, 1)")]
        if not isinstance(assumption, Numbers):
            return []
        dialect = self._probe.dialect

        def is_no_number(x: str) -> str:
            if dialect != "sqlite":
                return f"{x} <> '' AND NOT {x} {'REGEXP' if dialect == 'mysql' else '~'} {_NUMBER}"
            # To SQLite any text is greater than any number.
            is_text = f"{x} > ''"
            return (
                is_text if assumption.is_ordered else f"{is_text} AND {x} <> CAST({x} AS NUMERIC)"
            )

        blanks = [_RowTest("blank", lambda x: f"{x} = ''")] if assumption.minds_blanks else []
        return [_RowTest("not_number", is_no_number), *blanks]

    def _about_values(self, assumption: Assumption, statement: Statement) -> Iterator[Doubt]:
        use = assumption.use
        looks = self._looks(assumption, statement)
        for test, look in zip(self._row_tests(assumption), looks, strict=True):
            if 1 in (self._screens.values(look) or ()):
                shown = _telling(use) if test.phrase == "blank" else use.column.name
                yield Doubt(assumption, test.phrase, test.sql(self._of(use)), shown, test.spoils)

    def _about_dates(self, dates: Dates) -> Iterator[Doubt]:
        holds, column, dialect = self._dates.holds(dates), self._of(dates.use), self._probe.dialect
        if holds.other_forms:
            test, words = (
                is_in_another_form(column, dates.form, dialect),
                {"form": EXAMPLES[dates.form]},
            )
            yield Doubt(dates, "date_form", test, dates.use.column.name, True, words)
        if dates.required and (holds.nulls or holds.fillers):
            test = is_undated(column, dates.form, dialect)
            yield Doubt(dates, "undated", test, _telling(dates.use), False)

    def _about_repeats(self, unique: Unique, statement: Statement) -> Iterator[Doubt]:
        use = unique.use
        inner = [self._probe.name(each.column.name, "t") for each in unique.key]
        filled = [f"{column} IS NOT NULL" for column in inner]
        if self._probe.rows(f"{self._repeated(use, inner, inner, filled)} LIMIT 1"):
            among = [statement.part(test, "t") for test in unique.among]
            key = ", ".join(map(self._of, unique.key))
            test = f"({key}) IN ({self._repeated(use, inner, inner, among)})"
            yield Doubt(unique, "unique", test, use.column.name, True)

    def _about_copies(self, unrepeated: Unrepeated, statement: Statement) -> Iterator[Doubt]:
        """Unless the key is known to have been unique, it may be one of several rows by design."""
        use, window = unrepeated.use, statement.window(unrepeated.use)
        key = [self._probe.name(unrepeated.key, "t")]
        tests = [f"{key[0]} IS NOT NULL", *window]
        compared = [c.name for c in use.table.columns if c.kind != "other"]
        whole = list(dict.fromkeys([*key, *(self._probe.name(name, "t") for name in compared)]))
        unique = f"unique: {use.table.name}.{unrepeated.key}"
        if statement.query.source in ("planner", "model"):
            first = (
                f"SELECT {key[0]} AS k FROM {self._probe.table(use.table, 't')} LIMIT {SAMPLE_ROWS}"
            )
            if not self._probe.rows(f"SELECT COUNT(k) - COUNT(DISTINCT k) FROM ({first}) AS q")[0][
                0
            ]:
                statement.keys.add(unique)
        for same in [key] if unique in statement.keys else [key, whole]:
            repeated = self._repeated(use, key, same, tests)
            if not self._probe.rows(f"{repeated} LIMIT 1"):
                return
        test = f"{self._of(use, unrepeated.key)} IN ({repeated})"
        words = {"column": f"{use.table.name}.{unrepeated.key}"}
        yield Doubt(unrepeated, "repeated", test, unrepeated.key, False, words)

    def _repeated(self, use: Use, shown: list[str], same: list[str], tests: list[str]) -> str:
        rows = f"{self._probe.table(use.table, 't')}{where(tests)}"
        return (
            f"SELECT {', '.join(shown)} FROM {rows} GROUP BY {', '.join(same)} HAVING COUNT(*) > 1"
        )

    def _about_orphans(self, matched: Matched, statement: Statement) -> Iterator[Doubt]:
        [look] = self._looks(matched, statement)
        if 1 in (self._screens.values(look) or ()):
            use, parent = matched.pairs[0]
            test = self._is_orphan(use, self._of(use), self._of(parent))
            yield Doubt(
                matched, "unmatched", test, use.column.name, False, {"table": parent.table.name}
            )

    def _is_orphan(self, use: Use, key: str, partner: str) -> str:
        """A key that is empty points at nothing on purpose."""
        may_be_blank = self._probe.dialect == "sqlite" or use.column.kind == "text"
        filled = f"{self._probe.text(key)} <> ''" if may_be_blank else f"{key} IS NOT NULL"
        return f"{partner} IS NULL AND {filled}"

    def _about_spellings(self, spellings: Spellings, statement: Statement) -> Iterator[Doubt]:
        given = [*spellings.texts, *(statement.params.get(name) for name in spellings.parameters)]
        texts = [text for text in given if isinstance(text, str)]
        [look] = self._looks(spellings, statement)
        stored, column = self._screens.values(look), self._probe.text(self._of(spellings.use))
        name = spellings.use.column.name
        for key, text in {_folded(text): text for text in reversed(texts)}.items():
            tests = {}
            if stored is None:
                lowered = self._probe.parameter(text.strip().lower())
                tests["spelling"] = f"LOWER(TRIM({column})) = {lowered}"
            else:
                near = [v for v in self._by_letters(look).get(_letters(text), ()) if v not in texts]
                for phrase, is_same in (("spelling", True), ("near_spelling", False)):
                    if others := [v for v in near if (_folded(v) == key) == is_same]:
                        tests[phrase] = f"{column} IN ({self._listed(others)})"
            for phrase, alike in tests.items():
                test = f"{alike} AND {column} NOT IN ({self._listed(texts)})"
                yield Doubt(spellings, phrase, test, name, phrase == "spelling", {"value": text})
            is_unseen = stored is None or (text not in stored and not tests)
            if is_unseen and statement.names(text) and not self._holds(spellings.use, text):
                yield Doubt(spellings, "gone", "", name, False, {"value": text})

    def _by_letters(self, look: Look) -> dict[str, list[str]]:
        if look not in self._alike:
            alike = self._alike[look] = defaultdict(list)
            for text in _texts(self._screens.values(look) or ()):
                alike[_letters(text)].append(text)
        return self._alike[look]

    def _holds(self, use: Use, text: str) -> bool:
        probe = self._probe
        column = probe.text(probe.name(use.column.name, "t"))
        test = f"{column} = {exp.Literal.string(text).sql(probe.dialect)}"
        return bool(probe.rows(f"SELECT 1 FROM {probe.table(use.table, 't')} WHERE {test} LIMIT 1"))

    def _about_groups(self, groups: Groups, statement: Statement) -> Iterator[Doubt]:
        [look] = self._looks(groups, statement)
        if look not in self._clashes:
            self._clashes[look] = clashes(self._screens.values(look) or ())
        for texts in self._clashes[look][:MOST_CLASHES]:
            test = f"{self._probe.text(self._of(groups.use))} IN ({self._listed(texts)})"
            yield Doubt(groups, "split", test, groups.use.column.name, False)

    def _listed(self, values: Iterable[str]) -> str:
        return ", ".join(map(self._probe.parameter, sorted(values)))

    def _of(self, use: Use, column: str = "") -> str:
        return column_of(use, column or use.column.name, self._probe)


def clashes(values: Iterable[object]) -> list[list[str]]:
    """The spellings of each value that has several."""
    alike = defaultdict(set)
    for text in _texts(values):
        alike[_folded(text)].add(text)
    return sorted(sorted(texts) for key, texts in alike.items() if key and len(texts) > 1)


def column_of(use: Use, column: str, probe: Probe) -> str:
    """A column of the same table as `use`, as its query would name it."""
    return f"{use.rows.called(use.alias).sql(probe.dialect)}.{probe.name(column)}"


def _telling(use: Use) -> str:
    """A column by which a person can find a row."""
    table = use.table
    others = [column.name for column in table.columns if column != use.column]
    return next(filter(None, [*table.primary_key, own_key(table), *others, use.column.name]))


def _texts(values: Iterable[object]) -> Iterator[str]:
    return (value for value in values if isinstance(value, str))


@lru_cache(maxsize=100_000)
def _folded(text: str) -> str:
    return " ".join(normalise(text).split())


@lru_cache(maxsize=100_000)
def _letters(text: str) -> str:
    """The same for U.S.A. and USA, and for Perú and Peru, which may or may not be one value."""
    return _BETWEEN_LETTERS.sub("", unicodedata.normalize("NFD", _folded(text)))
