"""A first definitions file and template for any database, made from its schema and values."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import yaml

from ttgraph.errors import InputError, QueryError
from ttgraph.language import Period, load
from ttgraph.plans import Kind, Labels, Occasion, Query, bind
from ttgraph.queries.model.probe import Probes
from ttgraph.queries.model.tree import identifier
from ttgraph.queries.model.words import among, name_words
from ttgraph.reading import Planner, Request, Surroundings, plan_in_context
from ttgraph.semantics import Definitions, Refusal, load_definitions, spoken
from ttgraph.sources import Column, Table

if TYPE_CHECKING:
    from ttgraph.sources import Source

MOST_TABLES = 40
"""Those with the most keys and dates are drafted. The planner needs no entry for the others."""
MOST_SECTIONS = 3
_MOST_COLUMNS = 60
_NUMBERS = ("integer", "number")
_EACH = 2
"""Measures and breakdowns in one section."""

_HEADER = """\
# A draft, guessed from names and values: check each entry, and rename it to your own word.
# Tables, columns and stored values need no entry. Any entry may have `aliases: [other, names]`.
"""


@dataclass(frozen=True)
class _Sketch:
    """What one table offers to a report."""

    table: Table
    metrics: dict[str, dict[str, str]]
    categories: list[Column]
    time: str | None


def draft_project(source: "Source") -> tuple[str, str]:
    """Definitions as YAML, and a Markdown template of which the planner answers every part."""
    if not source.catalog.tables:
        raise InputError(f"{source.label} has no tables.", "Check the path or the URL.")
    bare = Planner(source, Definitions())
    taken: set[str] = set()
    sketches = [_sketch(table, bare, taken) for table in _by_interest(bare)[:MOST_TABLES]]
    text = _HEADER + yaml.safe_dump(
        _definitions(sketches, bare), sort_keys=False, allow_unicode=True, width=1 << 30
    )
    with TemporaryDirectory() as folder:
        path = Path(folder) / "semantics.yaml"
        path.write_text(text, "utf-8")
        planner = Planner(source, load_definitions(path, source.catalog, source.dialect))
    sections: list[str] = []
    for sketch in sorted(sketches, key=lambda sketch: not sketch.metrics):
        if len(sections) < MOST_SECTIONS and (lines := _section(sketch, sketches, planner)):
            sections.append("\n\n".join(lines))
    return text, "\n\n".join(["# Report", *sections]) + "\n"


def _by_interest(planner: Planner) -> list[Table]:
    """Tables of events first: they have amounts and dates, and point to other tables."""
    parents = Counter(edge.child for edge in planner.joins.edges)

    def interest(table: Table) -> tuple[bool, bool, bool, int]:
        dated = planner.schema.times.has(table.name)
        return not table.is_view, any(map(_is_amount, table.columns)), dated, parents[table.name]

    return sorted(planner.source.catalog.tables, key=interest, reverse=True)


def _spoken(name: str) -> str:
    """A name as words that are safe inside a placeholder."""
    return " ".join(re.findall(r"[^\W_]+", spoken(name)))


def _is(kind: str, column: Column) -> bool:
    return bool(among(" ".join(load("columns")[kind]), name_words(column.name)))


def _says(group: str, name: str) -> bool:
    return bool(among(load("drafting")[group], name_words(name)))


def _sketch(table: Table, planner: Planner, taken: set[str]) -> _Sketch:
    keys = {c for edge in planner.joins.edges if edge.child == table.name for c in edge.columns}
    plain = [
        column
        for column in table.columns[:_MOST_COLUMNS]
        if column.name not in {*keys, *table.primary_key}
        and _spoken(column.name)
        and not _is("id", column)
    ]
    probes = Probes(planner.source)
    texts = [column for column in plain if column.kind == "text"]
    categories = [column for column in texts if probes.is_category(table, column.name)]
    metrics = _metrics(table, plain, planner.source.dialect, taken)
    return _Sketch(table, metrics, categories, _time(table, planner))


def _metrics(
    table: Table, columns: list[Column], dialect: str, taken: set[str]
) -> dict[str, dict[str, str]]:
    def sql(column: Column) -> str:
        parts = (table.bare_name, column.name)
        return ".".join(identifier(part, dialect).sql(dialect) for part in parts)

    metrics = {}
    amounts = [column for column in columns if _is_amount(column)]
    counts = [column for column in amounts if _is("count", column)]
    prices = [c for c in columns if c.kind in _NUMBERS and _says("price", c.name)]
    if len(amounts) == len(counts) == len(prices) == 1:
        name = _unused(["total", "value"], table, taken)
        metrics[name] = {"sql": f"SUM({sql(counts[0])} * {sql(prices[0])})", "format": "currency"}
    for column in amounts:
        # A name unlike the column's own leaves "average quantity" to mean the column.
        words = [word for word in _spoken(column.name).split() if word != "total"]
        words = [word for word in words if not (word.isascii() and _says("currencies", word))]
        name = _unused(["total", *(words or ["amount"])], table, taken)
        metrics[name] = {"sql": f"SUM({sql(column)})"}
        is_money = _is("money", column) or _says("currencies", column.name)
        if is_money and not (_says("units", column.name) or _is("count", column)):
            metrics[name]["format"] = "currency"
    return metrics


def _time(table: Table, planner: Planner) -> str | None:
    """The date of a table's events. Where the planner would ask, the first is a guess to check."""
    times = planner.schema.times
    try:
        own = times.own(table.name)
    except Refusal:
        return times.dates(table.name)[0]
    return own[1] if own else None


def _is_amount(column: Column) -> bool:
    return column.kind in _NUMBERS and _is("additive", column) and not _is("not_additive", column)


def _unused(words: list[str], table: Table, taken: set[str]) -> str:
    name = " ".join(words)
    if name in taken:
        name = " ".join([words[0], _spoken(table.name), *words[1:]])
    taken.add(name)
    return name


def _definitions(sketches: list[_Sketch], planner: Planner) -> dict[str, Any]:
    inferred = [edge for edge in planner.joins.edges if edge.origin == "inferred"]
    sections = {
        "version": 1,
        "metrics": {name: body for sketch in sketches for name, body in sketch.metrics.items()},
        "tables": {s.table.name: {"time": s.time} for s in sketches if s.time},
        "relationships": [
            f"{edge.child}.{edge.columns[0]} = {edge.parent}.{edge.references[0]}"
            for edge in inferred
            if len(edge.columns) == 1
        ],
    }
    return {name: content for name, content in sections.items() if content}


def _section(sketch: _Sketch, sketches: list[_Sketch], planner: Planner) -> list[str]:
    """One table's part of the template, without whatever the planner would not answer."""
    rows = _spoken(Labels(planner.schema, "en").rows(sketch.table.name))
    title = rows.capitalize()
    around = Surroundings(headings=("Report", title))

    def answered(kind: Kind, text: str) -> bool:
        before = f"{text.capitalize()}: " if kind == "value" else ""
        return _runs(Request("", text, kind, surroundings=replace(around, before=before)), planner)

    measures = [*list(sketch.metrics)[:_EACH], f"number of {rows}"]
    measures = [measure for measure in measures if answered("value", measure)]
    if not measures:
        return []
    lines = [
        f"## {title}",
        "\n".join(f"- {m.capitalize()}: {{{{ value: {m} }}}}" for m in measures),
    ]
    if answered("chart", trend := f"{measures[0]} by month"):
        lines.append(f"{{{{ chart: {trend} }}}}")
    kinds: list[Kind] = ["table", "text"]
    for names in _categories(sketch, sketches, planner):
        texts = (f"{measures[0]} by {name}" for name in names)
        if kinds and (text := next((t for t in texts if answered(kinds[0], t)), None)):
            lines.append(f"{{{{ {kinds.pop(0)}: {text} }}}}")
    return lines


def _categories(sketch: _Sketch, sketches: list[_Sketch], planner: Planner) -> Iterator[list[str]]:
    """The names of what the rows can be grouped by: their own categories, then their parents'."""
    yield from ([_spoken(column.name)] for column in sketch.categories)
    parents = [edge.parent for edge in planner.joins.edges if edge.child == sketch.table.name]
    for other in sketches:
        if other.table.name in parents and other is not sketch:
            for column in other.categories:
                name = _spoken(column.name)
                yield [name, f"{_spoken(other.table.name)} {name}"]


def _runs(request: Request, planner: Planner) -> bool:
    """Whether the request is answered both with a period and without, and gives some rows."""
    today = date.today()
    for period in (Period.around(today, "year"), None):
        occasion = Occasion(today, period)
        query = plan_in_context(request, [], planner, occasion)
        if not isinstance(query, Query):
            return False
        try:
            result = planner.source.run(query.sql, bind(query, occasion, {}))
        except QueryError:
            return False
    return len(result.rows) > (request.kind == "chart")
