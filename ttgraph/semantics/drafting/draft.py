"""A draft's entries, the words that it is written in, and its text."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import yaml
from sqlglot import Dialect, exp

from ttgraph.language import has_chinese, load
from ttgraph.semantics.names import spoken
from ttgraph.sources import Table


@dataclass
class Drafted:
    """One entry."""

    name: str
    body: dict[str, Any]
    table: str = ""
    doubts: list[str] = field(default_factory=list)
    rivals: list[dict[str, Any]] = field(default_factory=list)
    """What its body would have instead, if one of its doubts is right."""


@dataclass
class Draft:
    language: str
    dialect: str
    ranked: list[Table]
    """The tables that it covers, those most like tables of events first."""
    metrics: list[Drafted] = field(default_factory=list)
    dimensions: list[Drafted] = field(default_factory=list)
    tables: list[Drafted] = field(default_factory=list)
    relationships: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    """Those that are about no entry."""
    categories: dict[str, list[str]] = field(default_factory=dict)
    """For each table, the names that its rows can be grouped by."""

    def say(self, group: str, key: str, **values: object) -> str:
        return str(load("drafting")[self.language][group][key]).format(**values)

    def column_sql(self, table: Table, column: str) -> str:
        """`table.column`, quoted only where it must be."""
        keywords = Dialect.get_or_raise(self.dialect).tokenizer_class.KEYWORDS
        return ".".join(
            name
            if re.fullmatch(r"[^\W\d]\w*", name) and name.upper() not in keywords
            else exp.to_identifier(name, quoted=True).sql(self.dialect)
            for name in (table.bare_name, column)
        )

    def is_free(self, name: str) -> bool:
        taken = (entry.name.casefold() for entry in (*self.metrics, *self.dimensions))
        return bool(name) and name.casefold() not in taken

    def free_rows_named_in(self, text: str, is_above: Callable[[str, str], bool]) -> None:
        """If `text` speaks of cancelled rows, the metrics leave them out, and not the table."""
        if not any(word in text.casefold() for word in load("drafting")["void_values"]):
            return
        for table in (table for table in self.tables if "where" in table.body):
            condition = table.body.pop("where")
            for metric in self.metrics:
                is_plain = "sql" in metric.body and "where" not in metric.body
                if is_plain and is_above(table.name, metric.table):
                    metric.body["where"] = condition

    def text(self) -> str:
        """As YAML, one entry on a line."""
        lines = [load("drafting")[self.language]["header"] + "version: 1"]
        lines += map(self._comment, self.doubts)
        for title in ("metrics", "dimensions", "tables"):
            entries: list[Drafted] = getattr(self, title)
            lines += [f"{title}:"] * bool(entries)
            for entry in entries:
                lines += [f"  {self._comment(doubt)}" for doubt in entry.doubts]
                lines.append(f"  {_inline({entry.name: entry.body})[1:-1]}")
        if self.relationships:
            lines += ["relationships:", f"  {self._comment(self.say('doubts', 'inferred'))}"]
            lines += [f"  - {_inline([each])[1:-1]}" for each in self.relationships]
        return "\n".join(lines) + "\n"

    def _comment(self, doubt: str) -> str:
        return "# " + " ".join(load("drafting")[self.language]["check"].format(doubt=doubt).split())


def _inline(data: object) -> str:
    options: Any = {"sort_keys": False, "allow_unicode": True, "width": 1 << 30}
    return str(yaml.safe_dump(data, default_flow_style=True, **options)).strip()


@cache
def words_for(group: str) -> frozenset[str]:
    return frozenset(load("drafting")["words"][group].split())


def plain_name(name: str) -> str:
    """A name as words that are safe in a formula and inside a placeholder."""
    return ("" if has_chinese(name) else " ").join(re.findall(r"[^\W_]+", spoken(name)))
