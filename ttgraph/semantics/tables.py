"""Each table taken alone: the words in its names, its key and its sampled values."""

import re
from functools import cache, cached_property, lru_cache

from ttgraph.semantics.definitions import Definitions
from ttgraph.semantics.names import Words, name_words, pieces, singular, word_class
from ttgraph.semantics.refusal import Refusal
from ttgraph.semantics.samples import Sample, Samples
from ttgraph.sources import Column, Source, Table


class Tables:
    def __init__(self, source: Source, definitions: Definitions) -> None:
        self.dialect = source.dialect
        self.catalog = source.catalog
        self.definitions = definitions
        self.samples = Samples(source)
        self.words = cache(self._words)
        self.split = lru_cache(maxsize=10_000)(self._split)
        self.key = cache(self._key)

    def table(self, name: str) -> Table:
        table = self.catalog.table(name)
        if table is None:
            raise Refusal(f"There is no table {name}.")
        return table

    def column(self, table: str, name: str) -> Column:
        column = self.table(table).column(name)
        if column is None:
            raise Refusal(f"{table} has no column {name}.")
        return column

    def sample(self, table: str, column: str) -> Sample:
        return self.samples.of(self.table(table), column)

    @cached_property
    def _known(self) -> frozenset[str]:
        names = [table.bare_name for table in self.catalog.tables]
        names += [column.name for table in self.catalog.tables for column in table.columns]
        return frozenset(singular(piece) for name in names for piece in pieces(name))

    @cached_property
    def _prefix(self) -> str:
        """Letters that begin every table's name, as in `erp_orders` and `erp_items`."""
        names = [pieces(table.bare_name) for table in self.catalog.tables]
        firsts = {name[0] if len(name) > 1 else "" for name in names}
        return min(firsts) if len(firsts) == 1 and len(names) > 1 and len(min(firsts)) < 5 else ""

    def _split(self, name: str) -> Words:
        return name_words(name, self._known)

    def _words(self, table: str, column: str = "") -> Words:
        words = self.split(column or self.table(table).bare_name)
        if column:
            words = self._unshortened(words, self.words(table))
        noise = {self._prefix} if column else {self._prefix, *word_class("table_noise")}
        if column and (prefix := self._column_prefix(table)):
            noise.add(prefix)
        return tuple(word for word in words if word not in noise) or words

    def _unshortened(self, words: Words, own: Words) -> Words:
        """With the table's word in the place of its first letters, as in `bname` of `branch`."""
        found = re.fullmatch(r"(\w+?) ?(name|id|number|code)", " ".join(words))
        full = [word for word in own if found and word.startswith(found[1])]
        return (full[-1], found[2]) if found and full else words

    def _column_prefix(self, table: str) -> str:
        names = [pieces(column.name) for column in self.table(table).columns]
        firsts = {name[0] if len(name) > 1 else "" for name in names}
        return firsts.pop() if len(firsts) == 1 and len(names) > 2 and len(min(firsts)) < 3 else ""

    def own_words(self, table: str, column: str) -> Words:
        """A column's words without those of its table."""
        return tuple(w for w in self.words(table, column) if w not in self.words(table))

    def _key(self, table: str) -> tuple[str, ...]:
        """The columns that tell its rows apart, if any are known."""
        found = self.table(table)
        if found.primary_key:
            return tuple(self.column(table, name).name for name in found.primary_key)
        for position, column in enumerate(found.columns):
            rest = self.own_words(table, column.name)
            named = len(rest) == 1 and rest[0] in word_class("identifiers")
            first = position == 0 and column.name.lower().endswith("id")
            alone = first and len(rest) == 1
            if (named or alone) and self.sample(table, column.name).unique:
                return (column.name,)
        return ()

    def is_unique(self, table: str, column: str) -> bool:
        return self.key(table) == (column,) or self.sample(table, column).unique

    def is_identifier(self, table: str, column: str) -> bool:
        words = self.words(table, column)
        ending = bool(words) and words[-1] in word_class("identifiers") and words != ("number",)
        return ending or self.key(table) == (column,)
