"""Which tables of a large schema a question is about."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache

from ttgraph.language import keywords, rarity, split_name
from ttgraph.semantics import Definitions, Entry
from ttgraph.sources import Catalog, ForeignKey, Table

_BEFORE_NUMBER = re.compile(r"(?<=[A-Za-z])(?=\d)")
_SHORTEST_PART = 3
# What a word of the question counts for, by where in a table it is found.
_NAME, _COLUMN, _DESCRIPTION = 1.5, 1.0, 0.6
_PARTIAL = 0.5
# The same, for a word that is found one or two joins away.
_NEAR = (0.7, 0.5)
_OWN = 0.25
_MOST_NEIGHBOURS = 60


def name_terms(name: str) -> list[str]:
    """The keywords in a name such as `InvoiceLine` or `unit_price2`."""
    return keywords(_BEFORE_NUMBER.sub(" ", split_name(name)))


class SchemaIndex:
    """The words of each table, and the keys between tables."""

    def __init__(self, catalog: Catalog, definitions: Definitions) -> None:
        self.keys = _keys(catalog, definitions)
        """Each table's keys, declared and defined."""
        self._tables = [table.name for table in catalog.tables]
        self._postings: defaultdict[str, dict[str, float]] = defaultdict(dict)
        self._neighbours: dict[str, dict[str, None]] = {name: {} for name in self._tables}
        for table in catalog.tables:
            self._add_table(table)
            for key in self.keys[table.name]:
                self._neighbours[table.name][key.table] = None
                self._neighbours[key.table][table.name] = None
        self._add_definitions(definitions)

    def ranked(self, question: str, linked: Iterable[str]) -> tuple[list[str], int]:
        """The tables that bear on `question`, best first, and how many are `linked` or join them.

        A question is answered from tables that join, so a table gains from the words that its
        neighbours hold. That also lifts a link table, which the question never names.
        """
        scores: defaultdict[str, float] = defaultdict(float)
        for found in map(self._holders, _question_terms(question)):
            weight = rarity(len(self._tables), len(found))
            for table, strength in self._spread(found).items():
                scores[table] += weight * (strength + _OWN * found.get(table, 0))
        named = [name for name in dict.fromkeys(linked) if name in self._neighbours]
        first = dict.fromkeys(
            [*named, *(t for name in named[1:] for t in self._path(named[0], name))]
        )
        best = sorted(scores, key=lambda name: (-scores[name], name))
        near = (other for name in first for other in self._neighbours[name])
        return list(dict.fromkeys([*first, *best, *near])), len(first)

    def central(self) -> list[str]:
        """Every table, those with the most keys first."""
        return sorted(self._tables, key=lambda name: -len(self._neighbours[name]))

    def _holders(self, term: str) -> dict[str, float]:
        found = dict(self._postings.get(term, {}))
        if len(term) >= _SHORTEST_PART:
            # Names abbreviate words (`dept`, `prof`) and run them together (`firstname`).
            for word, tables in self._postings.items():
                if word != term and _is_part(term, word):
                    for table, strength in tables.items():
                        found[table] = max(found.get(table, 0), _PARTIAL * strength)
        return found

    def _spread(self, found: Mapping[str, float]) -> dict[str, float]:
        reached, edge = dict(found), found
        for share in _NEAR:
            further: dict[str, float] = {}
            for table, strength in edge.items():
                # Nearly everything joins a hub, so being near one says little.
                if len(self._neighbours[table]) <= _MOST_NEIGHBOURS:
                    for other in self._neighbours[table]:
                        further[other] = max(further.get(other, 0), strength)
            for table, strength in further.items():
                reached[table] = max(reached.get(table, 0), share * strength)
            edge = further
        return reached

    def _path(self, start: str, goal: str) -> list[str]:
        before, queue = {start: start}, [start]
        for table in queue:
            for other in self._neighbours[table]:
                if other not in before:
                    before[other] = table
                    queue.append(other)
        path = [goal]
        while before.get(path[-1], start) != start:
            path.append(before[path[-1]])
        return path

    def _add(self, table: str, text: str, strength: float) -> None:
        terms = name_terms(text)
        for term in terms:
            # A word that is a whole name says more than one word of a long name.
            share = strength * (0.6 + 0.4 / math.sqrt(len(terms)))
            self._postings[term][table] = max(self._postings[term].get(table, 0), share)

    def _add_table(self, table: Table) -> None:
        self._add(table.name, table.bare_name, _NAME)
        self._add(table.name, f"{table.schema or ''} {table.comment}", _DESCRIPTION)
        for column in table.columns:
            self._add(table.name, column.name, _COLUMN)
            self._add(table.name, column.comment, _DESCRIPTION)

    def _add_definitions(self, definitions: Definitions) -> None:
        formulas = (definitions.metrics, definitions.dimensions, definitions.filters)
        entries: list[tuple[str, Entry]] = [
            *definitions.tables.items(),
            *((entry.table, entry) for entry in definitions.columns.values()),
            *((table, f) for kind in formulas for f in kind.values() for table in f.tables),
        ]
        for table, entry in entries:
            for name in (entry.name.rpartition(".")[2], *entry.aliases):
                self._add(table, name, _NAME)
            self._add(table, entry.description, _DESCRIPTION)


@lru_cache(maxsize=8)
def index_of(catalog: Catalog, definitions: Definitions) -> SchemaIndex:
    """The index of a schema, built once."""
    return SchemaIndex(catalog, definitions)


def _question_terms(question: str) -> list[str]:
    return [term for term in dict.fromkeys(name_terms(question)) if not term.isdigit()]


def _is_part(term: str, word: str) -> bool:
    if len(word) < _SHORTEST_PART:
        return False
    return (
        term.startswith(word)
        or word.startswith(term)
        or (len(term) > _SHORTEST_PART and word.endswith(term))
    )


def _keys(catalog: Catalog, definitions: Definitions) -> dict[str, list[ForeignKey]]:
    keys = {
        table.name: [
            ForeignKey(key.columns, target.name, key.references)
            for key in table.foreign_keys
            if (target := catalog.table(key.table))
        ]
        for table in catalog.tables
    }
    for relationship in definitions.relationships:
        (table, column), (other, reference) = relationship.left, relationship.right
        key = ForeignKey((column,), other, (reference,))
        if key not in keys[table]:
            keys[table].append(key)
    return keys
