"""What a query depends on: the columns that it reads and the definitions behind its words."""

import json
import re
from collections.abc import Iterator
from functools import cached_property, lru_cache

from ttgraph.language import has_chinese, normalise, stem
from ttgraph.plans import Occasion, Query
from ttgraph.queries.lock_entry import Entry, digest
from ttgraph.semantics import Definitions, Formula, name_key
from ttgraph.sources import Catalog, Table, tokens

_RULES = ("formula", "where", "time", "snapshot", "active", "target_of", "dbt", "also", "via")
_DATE = re.compile(r"'\d{4}-\d\d")
_LATIN_WORD = re.compile(r"[^\W_\u3000-\U0003ffff]+")


class Wording:
    """Text that can say whether it mentions a name, in any inflection or script."""

    def __init__(self, text: str) -> None:
        self._text = normalise(text)
        self._stems = {stem(word) for word in _LATIN_WORD.findall(self._text)}
        self._chinese = has_chinese(text)

    def mentions(self, name: str) -> bool:
        if has_chinese(name):
            return self._chinese and normalise(name) in self._text
        stems = {stem(word) for word in _LATIN_WORD.findall(normalise(name))}
        return bool(stems) and stems <= self._stems


class Fingerprints:
    """Digests that change when, and only when, something that a query relies on changes."""

    def __init__(self, catalog: Catalog, definitions: Definitions, dialect: str) -> None:
        self.dialect = dialect
        self._catalog = catalog
        self._definitions = definitions
        self._of = lru_cache(maxsize=4096)(self._computed)

    @cached_property
    def definitions(self) -> str:
        """Of every name that the definitions give."""
        given = self._definitions
        groups = (given.metrics, given.dimensions, given.filters, given.tables, given.columns)
        names = [
            (name, entry.aliases, list(getattr(entry, "values", {}).values()))
            for group in groups
            for name, entry in group.items()
        ]
        return digest(sorted(names), sorted(given.remembered.items()))

    @cached_property
    def everything(self) -> str:
        """Of the whole schema and all the definitions."""
        return digest(repr(self._catalog), repr(self._definitions))

    def of(self, entry: Entry, occasion: Occasion) -> str:
        # Only dates that are written out can have been worked out from the fiscal year's start.
        fiscal = occasion.fiscal_year_start if _DATE.search(entry.sql) else None
        return self._of(_text_of(entry), entry.uses, entry.definitions, fiscal)

    def is_fiscal(self, entry: Entry) -> bool:
        """Whether it holds for one start of the fiscal year only."""
        return entry.fiscal_year_start is not None or bool(_DATE.search(entry.sql))

    def taught(self, entry: Entry) -> dict[str, str]:
        """The names that the user has taught, and that its words use."""
        return self._taught(_text_of(entry))

    def _taught(self, text: str) -> dict[str, str]:
        remembered = self._definitions.remembered
        spoken = Wording(text) if remembered else None
        return {
            name: words for name, words in remembered.items() if spoken and spoken.mentions(name)
        }

    def used_by(self, query: Query, text: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The tables and columns that `query` reads, and the definitions that went into it."""
        uses = _columns_read(query.sql, self.dialect, self._catalog)
        planned = json.dumps(query.plan, ensure_ascii=False) if query.plan else ""
        wording = Wording(text)
        names = [
            name
            for name, formula in self._formulas()
            if any(map(wording.mentions, (name, *formula.aliases)))
            or (json.dumps(name, ensure_ascii=False) in planned if planned else _has(uses, formula))
        ]
        return uses, tuple(sorted(set(names)))

    def _formulas(self) -> Iterator[tuple[str, Formula]]:
        yield from self._definitions.metrics.items()
        yield from self._definitions.dimensions.items()
        yield from self._definitions.filters.items()

    def _computed(
        self, text: str, uses: tuple[str, ...], defined: tuple[str, ...], fiscal: int | None
    ) -> str:
        taught = self._taught(text)
        wording = Wording(" ".join([text, *taught.values()]))
        return digest(
            [self._shape(name) for name in uses],
            self._meanings(wording, defined),
            self._structure(wording, uses),
            taught,
            fiscal,
        )

    def _shape(self, name: str) -> object:
        if self._catalog.table(name):
            return name
        table_name, _, column_name = name.rpartition(".")
        table = self._catalog.table(table_name)
        if table and column_name == "*":
            return [(column.name, column.kind) for column in table.columns]
        column = table.column(column_name) if table else None
        if column is None:
            return None
        # Whether text holds dates is told from a sample, which changes with the data.
        return name, column.declared_type.upper() or column.kind

    def _meanings(self, wording: Wording, defined: tuple[str, ...]) -> list[object]:
        found: list[object] = []
        for name, formula in sorted(self._formulas(), key=lambda pair: pair[0]):
            names = _named(wording, name, formula)
            if names or name in defined:
                found.append((name, names, self._formula(formula), getattr(formula, "format", "")))
        return found

    def _formula(self, formula: Formula) -> object:
        """Keys that are not set add nothing, so that the digests in older lock files hold."""
        given = self._definitions
        parts = [self._formula(given.metrics[part]) for part in getattr(formula, "parts", ())]
        own = parts if getattr(formula, "ratio", None) else " ".join(formula.sql.split())
        rules = {key: repr(rule) for key in _RULES if (rule := getattr(formula, key, None))}
        if not rules:
            return own
        text = name_key(" ".join(rules.values()))
        terms = (*given.dimensions.values(), *given.filters.values())
        named = [term.sql for term in terms if name_key(term.name) in text]
        return [own, parts, rules, named]

    def _structure(self, wording: Wording, uses: tuple[str, ...]) -> list[object]:
        given = self._definitions
        tables = {name if self._catalog.table(name) else name.rpartition(".")[0] for name in uses}
        found: list[object] = []
        for name, table in sorted(given.tables.items()):
            if names := [alias for alias in table.aliases if wording.mentions(alias)]:
                found.append((name, sorted(names)))
            if name in tables and table.time:
                found.append((name, table.time))
            # It also limits the rows of other tables, in a query that does not yet read this one.
            if table.where:
                found.append((name, self._formula(table.where)))
        for name, column in sorted(given.columns.items()):
            if names := _named(wording, "", column):
                found.append((name, names))
            if name in uses and column.format:
                found.append((name, column.format))
        pairs = sorted(sorted([r.left, r.right]) for r in given.relationships)
        return [*found, *(pair for pair in pairs if {pair[0][0], pair[1][0]} <= tables)]


def _text_of(entry: Entry) -> str:
    return " ".join([entry.placeholder, *entry.context])


def _named(wording: Wording, name: str, entry: object) -> list[str]:
    """The names of a definition, and of its stored values, that `wording` mentions."""
    names = [n for n in (name, *getattr(entry, "aliases", ())) if wording.mentions(n)]
    for value, aliases in getattr(entry, "values", {}).items():
        names += [f"{alias} = {value}" for alias in aliases if wording.mentions(alias)]
    return sorted(names)


def _has(uses: tuple[str, ...], formula: Formula) -> bool:
    return bool(formula.columns) and all(".".join(column) in uses for column in formula.columns)


def _columns_read(sql: str, dialect: str, catalog: Catalog) -> tuple[str, ...]:
    """Each `table.column` that `sql` may read, and each table none of whose columns it names.

    It goes by tokens, so that SQL which only the engine can parse has a fingerprint too.
    """
    found = tokens(sql, dialect)
    words = ["" if t.token_type.name == "STRING" else t.text.casefold() for t in found]
    tables = [table for table in catalog.tables if table.bare_name.casefold() in set(words)]
    owners = _owners(words, tables)
    uses = set()
    for place, word in enumerate(words):
        qualifier = words[place - 2] if place > 1 and words[place - 1] == "." else ""
        every_column = word == "*" and words[place - 1] in {"select", "distinct", ",", "."}
        for table in owners.get(qualifier, tables):
            if column := table.column(word):
                uses.add(f"{table.name}.{column.name}")
            elif every_column:
                uses.add(f"{table.name}.*")
    read = {name.rpartition(".")[0] for name in uses}
    return tuple(sorted(uses | {table.name for table in tables if table.name not in read}))


def _owners(words: list[str], tables: list[Table]) -> dict[str, list[Table]]:
    """The tables that each qualifier can stand for: their own names, and the words after them."""
    owners: dict[str, list[Table]] = {}
    for table in tables:
        name = table.bare_name.casefold()
        following = [words[place + 1 : place + 3] for place, w in enumerate(words) if w == name]
        aliases = {after[-1] if after[0] == "as" else after[0] for after in following if after}
        for alias in {name, *aliases} - {""}:
            owners.setdefault(alias, []).append(table)
    return owners
