"""Reads a definitions file, and gathers all of its mistakes."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from sqlglot import ErrorLevel, exp

from ttgraph.errors import InputError
from ttgraph.semantics.definitions import (
    ColumnEntry,
    ColumnName,
    Definitions,
    Dimension,
    Entry,
    Formula,
    Metric,
    Relationship,
    TableEntry,
    name_key,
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
from ttgraph.semantics.metric_links import MetricLinks, columns_in_formula
from ttgraph.sources import GRAINS, Catalog
from ttgraph.storage import read_text, read_yaml

VERSION = 1
MAX_BYTES = 2_000_000
MAX_MANIFEST_BYTES = 50_000_000
FORMATS = ("currency", "percent", "integer", "number")
SNAPSHOTS = ("last", "first", "average")
TIME_COLUMNS = (*GRAINS, "weekday", "month_of_year", "hour")
_KEYS = {
    "metrics": (
        *("sql", "ratio", "formula", "format", "where", "time", "snapshot", "active"),
        *("target_of", "better"),
    ),
    "dimensions": ("sql", "values"),
    "filters": ("sql",),
    "tables": ("time", "where"),
    "columns": ("format", "values"),
}
_E = TypeVar("_E", bound=Entry)


def load_definitions(path: Path | None, catalog: Catalog, dialect: str = "") -> Definitions:
    """Read a definitions file, whose SQL is in `dialect`. The error lists every mistake."""
    if path is None:
        return Definitions()
    path = Path(path)
    if manifest := manifest_in(path):
        from ttgraph.semantics.dbt.manifest import read_manifest

        return read_manifest(path, manifest, catalog, dialect)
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


def manifest_in(path: Path) -> dict[str, Any] | None:
    """What the file holds, if it is dbt's semantic manifest."""
    if path.suffix.lower() != ".json":
        return None
    try:
        data = json.loads(read_text(path, "definitions file", max_bytes=MAX_MANIFEST_BYTES))
    except json.JSONDecodeError:
        return None
    return data if isinstance(data, dict) and "semantic_models" in data else None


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


def _choice(body: dict[str, Any], key: str, choices: tuple[str, ...]) -> Any:
    name = str(body.get(key, "")).lower()
    if name and name not in choices:
        raise Mistake(f"there is no {key} {name}. Use {', '.join(choices)}.")
    return name


def _format(body: dict[str, Any]) -> str | None:
    return _choice(body, "format", FORMATS) or None


class _Reader:
    def __init__(self, catalog: Catalog, dialect: str) -> None:
        self.catalog = catalog
        self.dialect = dialect
        self.mistakes: list[str] = []
        self.row_names: set[str] = set()
        """The names of the dimensions and filters."""
        self.metric_names: set[str] = set()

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
        for title in ("dimensions", "filters"):
            section = data.get(title)
            self.row_names |= set(map(name_key, section)) if isinstance(section, dict) else set()
        if isinstance(data.get("metrics"), dict):
            self.metric_names = set(map(name_key, data["metrics"]))
        definitions = Definitions(
            metrics=self.linked(self.section(data, "metrics", self.metric), data),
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

    def formula(self, body: dict[str, Any], *, aggregated: bool, table: str = "") -> dict[str, Any]:
        sql = body.get("sql")
        if not sql or not isinstance(sql, str):
            raise Mistake("it needs sql: with one expression.")
        tree = parse_formula(sql, self.catalog, self.dialect)
        columns = qualify(tree, self.catalog, table)
        if not columns and len(self.catalog.tables) == 1:
            only = self.catalog.tables[0]
            columns = ((only.name, only.columns[0].name),)
        if not columns:
            raise Mistake("it names no column, so its table is unknown. Write COUNT(table.id).")
        inside = [
            column.find_ancestor(exp.AggFunc, exp.Filter, exp.WithinGroup)
            for column in outer_columns(tree)
        ]
        if aggregated and not all(inside):
            raise Mistake("each column of a metric must be in an aggregate, such as SUM(...).")
        if not aggregated and any(inside):
            raise Mistake("it must hold for single rows. Put aggregates under metrics.")
        # The compiler works out a median that the engine lacks, so sqlglot need not warn of it.
        quiet = ErrorLevel.IGNORE
        sql = tree.sql(self.dialect or None, comments=False, unsupported_level=quiet)
        return {"sql": sql, "columns": columns}

    def metric(self, name: str, body: dict[str, Any]) -> Metric:
        form = None
        with self.at(f"metrics.{name}"):
            form = _format(body)
        if "ratio" in body:
            parts = _names(body["ratio"])
            if len(parts) != 2 or "sql" in body or "formula" in body:
                raise Mistake("ratio takes two metrics, such as [revenue, orders], and no sql.")
            metric = Metric(name=name, ratio=(parts[0], parts[1]))
        elif "formula" in body:
            if "sql" in body:
                raise Mistake("it takes sql or a formula, not both.")
            metric = Metric(name=name, formula=str(body["formula"]))
        else:
            self.check_not_a_formula(name, str(body.get("sql")))
            metric = Metric(name=name, **self.formula(body, aggregated=True))
        return replace(
            metric,
            format=form,
            where=self.condition(name, body),
            target_of=str(body.get("target_of", "")),
            better=_choice(body, "better", ("higher", "lower")) or "higher",
            **self.dating(body, metric.tables),
        )

    def check_not_a_formula(self, name: str, sql: str) -> None:
        words = {name_key(word) for word in re.findall(r"[\w.]+", sql)}
        if not re.search(r"\w\s*\(", sql) and words & (self.metric_names - {name_key(name)}):
            raise Mistake("its sql names other metrics. Write that under formula: in its place.")

    def dating(self, body: dict[str, Any], tables: tuple[str, ...]) -> dict[str, Any]:
        """The keys that say how a metric's rows fall into periods."""

        def date(text: str) -> ColumnName:
            own = [table for table in tables if find_table(table, self.catalog).column(text)]
            return dotted_column(f"{own[0]}.{text}" if own else text, self.catalog)

        edges = _names(body.get("active", []))
        if "active" in body and (len(edges) != 2 or "snapshot" in body or "time" in body):
            raise Mistake(
                "active takes a start and an end, such as [plans.start_date, plans.end_date], "
                "and no snapshot or time."
            )
        return {
            "time": date(str(body["time"])) if body.get("time") else None,
            "snapshot": _choice(body, "snapshot", SNAPSHOTS),
            "active": (date(edges[0]), date(edges[1])) if edges else None,
        }

    def condition(self, name: str, body: dict[str, Any], table: str = "") -> Formula | None:
        """An entry's `where`. A metric's may name dimensions and filters in place of columns."""
        text = body.get("where")
        if not text:
            return None
        if not isinstance(text, str):
            raise Mistake("where takes one condition. Join several with AND.")
        with suppress(Mistake):
            columns = columns_in_formula(text)
            if not table and any(
                not c.table and name_key(c.name) in self.row_names for c in columns
            ):
                return Formula(name=name, sql=text)
        return Formula(name=name, **self.formula({"sql": text}, aggregated=False, table=table))

    def linked(self, metrics: dict[str, Metric], data: dict[str, Any]) -> dict[str, Metric]:
        if not metrics:
            return {}
        tables = self.catalog.tables
        others = [*self.row_names, *TIME_COLUMNS, *(table.bare_name for table in tables)]
        others += [column.name for table in tables for column in table.columns]
        links, done = MetricLinks(metrics, data["metrics"], others, self.catalog), {}
        for name in metrics:
            with self.at(f"metrics.{name}"):
                done[name] = links.linked(name)
        return done

    def dimension(self, name: str, body: dict[str, Any]) -> Dimension:
        written = body.get("sql")
        first, *more = (
            self.formula({"sql": sql}, aggregated=False)
            for sql in (written if written and isinstance(written, list) else [written])
        )
        tables = [holder["columns"][0][0] for holder in (first, *more)]
        if len(set(tables)) < len(tables):
            raise Mistake("a list under sql takes one column for each table that holds it.")
        also = tuple(Formula(name=name, **holder) for holder in more)
        return Dimension(name=name, **first, also=also, values=_values(body))

    def filter(self, name: str, body: dict[str, Any]) -> Formula:
        return Formula(name=name, **self.formula(body, aggregated=False))

    def table(self, name: str, body: dict[str, Any]) -> TableEntry:
        table = find_table(name, self.catalog)
        entry = TableEntry(name=table.name, where=self.condition(name, body, table.name))
        time = str(body.get("time", ""))
        if not time:
            return entry
        if "." in time and not table.column(time):
            return replace(entry, time=dotted_column(time, self.catalog))
        return replace(entry, time=find_column(table.name, time, self.catalog))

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
