"""Reads a definitions file, and gathers all of its mistakes."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from sqlglot import exp

from ttgraph.errors import InputError
from ttgraph.semantics.definitions import (
    ColumnEntry,
    Definitions,
    Dimension,
    Entry,
    Formula,
    Metric,
    Relationship,
    TableEntry,
)
from ttgraph.semantics.definitions_sql import (
    Mistake,
    dotted_column,
    find_column,
    find_table,
    outer_columns,
    parse_formula,
    qualify,
    suggestion,
)
from ttgraph.sources import Catalog
from ttgraph.storage import read_yaml

VERSION = 1
MAX_BYTES = 2_000_000
FORMATS = ("currency", "percent", "integer", "number")
_KEYS = {
    "metrics": ("sql", "ratio", "format"),
    "dimensions": ("sql", "values"),
    "filters": ("sql",),
    "tables": ("time",),
    "columns": ("format", "values"),
}
_E = TypeVar("_E", bound=Entry)


def load_definitions(path: Path | None, catalog: Catalog, dialect: str = "") -> Definitions:
    """Read a definitions file, whose SQL is in `dialect`. The error lists every mistake."""
    if path is None:
        return Definitions()
    path = Path(path)
    reader = _Reader(catalog, dialect)
    data = read_yaml(
        path, "definitions file", max_bytes=MAX_BYTES, as_text=True, mistakes=reader.mistakes
    )
    definitions = reader.read(data)
    if reader.mistakes:
        count = "a mistake" if len(reader.mistakes) == 1 else f"{len(reader.mistakes)} mistakes"
        raise InputError(
            "\n  ".join([f"The definitions in {path} have {count}:", *reader.mistakes])
        )
    return definitions


def _names(value: Any) -> tuple[str, ...]:
    names = value if isinstance(value, list) else [value]
    if not all(isinstance(name, str) for name in names):
        raise Mistake("names must be a list, such as [sales, turnover].")
    # A Chinese keyboard's comma does not split a YAML list.
    return tuple(
        part.strip() for name in names for part in re.split("[，、]", name) if part.strip()
    )


def _values(body: dict[str, Any]) -> dict[str, tuple[str, ...]]:
    values = body.get("values") or {}
    if not isinstance(values, dict):
        raise Mistake("values must give each stored value its names, such as {USA: [America]}.")
    return {stored: _names(names) for stored, names in values.items()}


def _format(body: dict[str, Any]) -> str | None:
    name = str(body.get("format", "")).lower()
    if name and name not in FORMATS:
        raise Mistake(f"there is no format {name}. Use {', '.join(FORMATS)}.")
    return name or None


class _Reader:
    def __init__(self, catalog: Catalog, dialect: str) -> None:
        self.catalog = catalog
        self.dialect = dialect
        self.mistakes: list[str] = []

    @contextmanager
    def at(self, place: str) -> Iterator[None]:
        try:
            yield
        except Mistake as mistake:
            self.mistakes.append(f"{place}: {mistake}")

    def read(self, data: dict[str, Any]) -> Definitions:
        self.check_keys("the file", data, ["version", *_KEYS, "relationships"])
        if data.get("version", "") not in ("", str(VERSION), f"{VERSION}.0"):
            self.mistakes.append(f"version: this ttgraph reads version {VERSION}. Upgrade it.")
        definitions = Definitions(
            metrics=self.with_ratios(self.section(data, "metrics", self.metric), data),
            dimensions=self.section(data, "dimensions", self.dimension),
            filters=self.section(data, "filters", self.filter),
            tables=self.section(data, "tables", self.table),
            columns=self.section(data, "columns", self.column),
            relationships=tuple(self.relationships(data.get("relationships") or [])),
        )
        self.check_names(definitions)
        return definitions

    def check_keys(self, place: str, body: dict[str, Any], known: list[str]) -> None:
        for key in body:
            if key not in known:
                hint = suggestion(key, known) or f" Use {', '.join(known)}."
                self.mistakes.append(f"{place}: {key} is not a key here.{hint}")

    def section(self, data: dict[str, Any], title: str, build: Callable[..., _E]) -> dict[str, _E]:
        section = data.get(title) or {}
        if not isinstance(section, dict):
            self.mistakes.append(f"{title}: write each entry as `name:` with its keys under it.")
            return {}
        entries = {}
        for name, written in section.items():
            body = written if isinstance(written, dict) else {"sql": written} if written else {}
            self.check_keys(f"{title}.{name}", body, [*_KEYS[title], "aliases", "description"])
            with self.at(f"{title}.{name}"):
                entry = build(name, body)
                entries[entry.name] = replace(
                    entry,
                    aliases=_names(body.get("aliases", [])),
                    description=str(body.get("description", "")),
                )
        return entries

    def formula(self, body: dict[str, Any], *, aggregated: bool) -> dict[str, Any]:
        sql = body.get("sql")
        if not sql or not isinstance(sql, str):
            raise Mistake("it needs sql: with one expression.")
        tree = parse_formula(sql, self.catalog, self.dialect)
        columns = qualify(tree, self.catalog)
        if not columns and len(self.catalog.tables) == 1:
            only = self.catalog.tables[0]
            columns = ((only.name, only.columns[0].name),)
        if not columns:
            raise Mistake("it names no column, so its table is unknown. Write COUNT(table.id).")
        inside = [column.find_ancestor(exp.AggFunc, exp.Filter) for column in outer_columns(tree)]
        if aggregated and not all(inside):
            raise Mistake("each column of a metric must be in an aggregate, such as SUM(...).")
        if not aggregated and any(inside):
            raise Mistake("it must hold for single rows. Put aggregates under metrics.")
        return {"sql": tree.sql(self.dialect or None, comments=False), "columns": columns}

    def metric(self, name: str, body: dict[str, Any]) -> Metric:
        form = None
        with self.at(f"metrics.{name}"):
            form = _format(body)
        if "ratio" not in body:
            return Metric(name=name, format=form, **self.formula(body, aggregated=True))
        parts = _names(body["ratio"])
        if len(parts) != 2 or "sql" in body:
            raise Mistake("ratio takes two metrics, such as [revenue, orders], and no sql.")
        return Metric(name=name, format=form, ratio=(parts[0], parts[1]))

    def with_ratios(self, metrics: dict[str, Metric], data: dict[str, Any]) -> dict[str, Metric]:
        """With each ratio's parts named exactly, and its columns filled in."""
        names = {alias.casefold(): m.name for m in metrics.values() for alias in m.aliases}
        names |= {name.casefold(): name for name in metrics}
        done: dict[str, Metric] = {}

        def resolve(name: str, path: tuple[str, ...]) -> Metric:
            if name.casefold() not in names:
                if name in data["metrics"]:
                    raise Mistake(f"it uses {name}, which has a mistake.")
                raise Mistake(f"there is no metric {name}.{suggestion(name, list(metrics))}")
            metric = metrics[names[name.casefold()]]
            if metric.name in path or len(path) > 5:
                raise Mistake(f"its ratio goes round in a circle, through {metric.name}.")
            if metric.ratio is None:
                return metric
            top, bottom = (resolve(part, (*path, metric.name)) for part in metric.ratio)
            columns = tuple(dict.fromkeys(top.columns + bottom.columns))
            return replace(metric, ratio=(top.name, bottom.name), columns=columns)

        for name, metric in metrics.items():
            with self.at(f"metrics.{name}"):
                done[name] = resolve(name, ()) if metric.ratio else metric
        return done

    def dimension(self, name: str, body: dict[str, Any]) -> Dimension:
        return Dimension(name=name, **self.formula(body, aggregated=False), values=_values(body))

    def filter(self, name: str, body: dict[str, Any]) -> Formula:
        return Formula(name=name, **self.formula(body, aggregated=False))

    def table(self, name: str, body: dict[str, Any]) -> TableEntry:
        table = find_table(name, self.catalog)
        time = str(body.get("time", ""))
        if not time:
            return TableEntry(name=table.name)
        if "." in time and not table.column(time):
            return TableEntry(name=table.name, time=dotted_column(time, self.catalog))
        return TableEntry(name=table.name, time=find_column(table.name, time, self.catalog))

    def column(self, name: str, body: dict[str, Any]) -> ColumnEntry:
        table, column = dotted_column(name, self.catalog)
        return ColumnEntry(
            name=f"{table}.{column}",
            table=table,
            column=column,
            format=_format(body),
            values=_values(body),
        )

    def relationships(self, section: Any) -> Iterator[Relationship]:
        items = list(section.values()) if isinstance(section, dict) else section
        for number, item in enumerate(items if isinstance(items, list) else [items], start=1):
            with self.at(f"relationships, entry {number}"):
                sides = str(item.get("sql", "") if isinstance(item, dict) else item).split("=")
                if len(sides) != 2:
                    raise Mistake("write it as orders.customer_id = customers.id.")
                left, right = (dotted_column(side.strip(), self.catalog) for side in sides)
                yield Relationship(left, right)

    def check_names(self, definitions: Definitions) -> None:
        for title in ("metrics", "dimensions", "filters"):
            owners: dict[str, str] = {}
            for entry in getattr(definitions, title).values():
                for name in (entry.name, *entry.aliases):
                    owner = owners.setdefault(name.casefold(), entry.name)
                    if owner != entry.name:
                        self.mistakes.append(
                            f"{title}.{entry.name}: {name} already names {owner}. Remove one."
                        )
