"""An index of the stored values, by the ways in which people write them."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from sqlglot import exp, parse_one

from ttgraph.language import has_chinese, load
from ttgraph.reading.linking.lexicon import root
from ttgraph.reading.linking.tokens import Phrases, key_of
from ttgraph.semantics import LONGEST_VALUE, Ref, Schema, Words, entries, groups_of, word_class
from ttgraph.sources import Table

FEW = 60
"""Up to so many different values make a column a set of categories, and not of names."""


@dataclass(frozen=True)
class Stored:
    ref: Ref
    value: Any
    category: bool
    """Whether it is one of few, so that an ordinary lower-case word may mean it."""
    cost: float = 0.0
    defined: bool = False
    """Whether the definitions give it this name."""


@cache
def _countries(chinese: bool) -> dict[str, tuple[str, ...]]:
    """Other names of each country, by its English name and by its code."""
    from babel import Locale

    english = Locale("en").territories
    local = Locale("zh").territories if chinese else {}
    names = {
        code: (name, local.get(code, name)) for code, name in english.items() if code.isalpha()
    }
    by_name = {name.lower(): (*others, code) for code, others in names.items() for name in others}
    return by_name | {code.lower(): others for code, others in names.items()}


def _unaccented(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))


class Values:
    def __init__(self, schema: Schema, *, chinese: bool) -> None:
        self._schema = schema
        self._chinese = chinese
        self.phrases: Phrases[Stored] = Phrases()
        self.stems: dict[str, list[Stored]] = {}
        self.partial: list[tuple[Table, str]] = []
        """Columns of which only a part was read, the likeliest to be asked about first."""
        for table in schema.catalog.tables:
            self._add_table(table)
        self.partial.sort(key=lambda pair: pair[1] not in schema.label(pair[0].name))
        for dimension in schema.definitions.dimensions.values():
            ref = Ref(defined=dimension.name)
            column = schema.plain(ref)
            if column is None:
                self._add_outcomes(ref, dimension.sql)
            self._add_aliases(
                Ref(table=column[0], column=column[1]) if column else ref, dimension.values
            )
        for entry in schema.definitions.columns.values():
            self._add_aliases(Ref(table=entry.table, column=entry.column), entry.values)

    def _add_table(self, table: Table) -> None:
        schema = self._schema
        for column in table.columns:
            if column.kind != "text" or schema.times.form(table.name, column.name):
                continue
            sample = schema.sample(table.name, column.name)
            if not sample.whole:
                self.partial.append((table, column.name))
            ref = Ref(table=table.name, column=column.name)
            country = "country" in schema.words(table.name, column.name)
            for value in sample.values:
                if isinstance(value, str) and value.strip() and len(value) <= LONGEST_VALUE:
                    self.add(Stored(ref, value, len(sample.values) <= FEW), country=country)
        if len(schema.label(table.name)) == 1 and schema.words(table.name)[-1:]:
            self._add_first_names(table.name, schema.label(table.name)[0])
        if len(schema.label(table.name)) == 2:
            for name in schema.samples.full_names(table, schema.label(table.name)):
                self.phrases.add(key_of(name), Stored(Ref(table=table.name), name, category=True))

    def _add_first_names(self, table: str, column: str) -> None:
        """Colleagues go by their first names, where no two share one."""
        sample = self._schema.sample(table, column)
        is_staff = self._schema.words(table)[-1] in word_class("persons") - word_class("payers")
        names = [key_of(str(value)) for value in sample.values] if is_staff and sample.whole else []
        firsts = Counter(name[0] for name in names)
        for value, name in zip(sample.values, names, strict=False):
            if len(name) == 2 and firsts[name[0]] == 1 and name[0].isascii():
                ref = Ref(table=table, column=column)
                self.phrases.add(name[:1], Stored(ref, value, category=False, cost=0.3))

    def add(self, stored: Stored, *, country: bool = False) -> None:
        text = stored.value.strip()
        key = key_of(text)
        self.phrases.add(key, stored)
        others = [] if text.isascii() else [_unaccented(text)]
        if stored.category or country:
            others += self._other_names(text, stored.ref.table, country=country)
            if len(key) == 1 and len(text) > 2:
                self.stems.setdefault(root(text.lower()), []).append(stored)
        for other in dict.fromkeys(key_of(name) for name in others if name):
            if other != key:
                self.phrases.add(other, Stored(stored.ref, stored.value, stored.category, 0.2))

    def _other_names(self, text: str, kind: str, *, country: bool) -> Iterable[str]:
        """`kind` is the name of its table, which a Chinese name may end in and be said without."""
        names = [text.lower(), text.replace("&", "and")]
        if country:
            names += _countries(self._chinese).get(text.lower(), ())
        names += [other for name in names for other in groups_of("values").get(name.lower(), ())]
        if text.startswith("已") and len(text) > 2:
            names.append(text[1:])
        if text[0] in word_class("levels") and len(text) > 3:
            names.append(text[1:])
        if has_chinese(text) and len(text) > 1:
            names += [text + ending for ending in word_class("kind_endings")]
        for ending in (*entries(load("planner_names")["place_endings"]), kind):
            if has_chinese(ending) and text.endswith(ending) and len(text) > len(ending) + 1:
                names.append(text.removesuffix(ending))
        return (name for name in names if self._chinese or not has_chinese(name))

    def _add_outcomes(self, ref: Ref, sql: str) -> None:
        """The texts that a dimension made with CASE can be."""
        for case in parse_one(sql, read=self._schema.dialect).find_all(exp.Case):
            for node in (
                *(branch.args["true"] for branch in case.args["ifs"]),
                case.args.get("default"),
            ):
                if node and node.is_string and node.name:
                    self.add(Stored(ref, node.name, category=True))

    def _add_aliases(self, ref: Ref, aliases: Mapping[Any, tuple[str, ...]]) -> None:
        for written, names in aliases.items():
            values = [
                s.value for s in self.phrases.get(key_of(written)) if s.ref == ref and not s.cost
            ]
            for value in values or [self._typed(ref, written)]:
                for name in names if values or not isinstance(value, str) else (written, *names):
                    if self._chinese or not has_chinese(name):
                        self.phrases.add(key_of(name), Stored(ref, value, True, defined=True))

    def _typed(self, ref: Ref, written: str) -> Any:
        kind = self._schema.column(ref.table, ref.column).kind if ref.column else "text"
        if kind == "boolean":
            return written.lower() in ("true", "1", "yes")
        return (
            int(written)
            if kind in ("integer", "number") and written.lstrip("-").isdigit()
            else written
        )

    def spellings(self, ref: Ref, key: Words) -> list[Any]:
        """The values of one column that are written so."""
        return [stored.value for stored in self.phrases.get(key) if stored.ref == ref]
