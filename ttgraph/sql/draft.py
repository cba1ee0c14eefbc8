"""A first definitions file and template for any database, made from its schema and values."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import yaml

from ttgraph.errors import InputError, QueryError
from ttgraph.language.periods import Period
from ttgraph.language.wordlists import load
from ttgraph.sql.binding import bind
from ttgraph.sql.catalog import Column, Table
from ttgraph.sql.definitions import Definitions, load_definitions
from ttgraph.sql.leaning import plan_in_context
from ttgraph.sql.model.probe import Probes
from ttgraph.sql.model.tree import identifier
from ttgraph.sql.model.words import among, name_words
from ttgraph.sql.planner.planner import Planner
from ttgraph.sql.query import Kind, Occasion, Query, Request, Surroundings

if TYPE_CHECKING:
    from ttgraph.sql.sources import Source

MOST_TABLES = 40
"""Those with the most keys and dates are drafted. The planner needs no entry for the others."""
MOST_SECTIONS = 3
_MOST_COLUMNS = 60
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
    time: Column | None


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
    """Tables of events first: they have dates, and point to other tables."""
    parents: dict[str, int] = {}
    for edge in planner.joins.edges:
        parents[edge.child] = parents.get(edge.child, 0) + 1

    def interest(table: Table) -> tuple[bool, bool, int]:
        return not table.is_view, bool(planner.event_time(table.name)), parents.get(table.name, 0)

    return sorted(planner.source.catalog.tables, key=interest, reverse=True)


def _spoken(name: str) -> str:
    """A name as words that are safe inside a placeholder."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def _is(kind: str, column: Column) -> bool:
    return bool(among(" ".join(load("columns")[kind]), name_words(column.name)))


def _sketch(table: Table, planner: Planner, taken: set[str]) -> _Sketch:
    keys = {c for edge in planner.joins.edges if edge.child == table.name for c in edge.columns}
    plain = [
        column
        for column in table.columns[:_MOST_COLUMNS]
        if column.name not in {*keys, *table.primary_key}
        and _spoken(column.name)
        and not _is("id", column)
    ]
    metrics = {}
    for column in plain:
        if column.kind in ("integer", "number") and _is_amount(column):
            name = _metric_name(table, column, taken)
            path = [
                identifier(part, planner.source.dialect) for part in (table.bare_name, column.name)
            ]
            metrics[name] = {"sql": f"SUM({'.'.join(p.sql(planner.source.dialect) for p in path)})"}
            if _is("money", column):
                metrics[name]["format"] = "currency"
    probes = Probes(planner.source)
    texts = [column for column in plain if column.kind == "text"]
    categories = [column for column in texts if probes.is_category(table, column.name)]
    time = planner.event_time(table.name)
    own = table.column(time[1]) if time and time[0] == table.name else None
    return _Sketch(table, metrics, categories, own)


def _is_amount(column: Column) -> bool:
    return _is("additive", column) and not _is("not_additive", column)


def _metric_name(table: Table, column: Column, taken: set[str]) -> str:
    # A name unlike the column's own leaves "average quantity" to mean the column.
    words = [word for word in _spoken(column.name).split() if word != "total"]
    plain = " ".join(["total", *words]) if words else ""
    name = plain if plain and plain not in taken else ""
    name = name or " ".join(["total", _spoken(table.name), *(words or ["amount"])])
    taken.add(name)
    return name


def _definitions(sketches: list[_Sketch], planner: Planner) -> dict[str, Any]:
    inferred = [edge for edge in planner.joins.edges if edge.origin == "inferred"]
    sections = {
        "version": 1,
        "metrics": {name: body for sketch in sketches for name, body in sketch.metrics.items()},
        "tables": {s.table.name: {"time": s.time.name} for s in sketches if s.time},
        "relationships": [
            f"{edge.child}.{edge.columns[0]} = {edge.parent}.{edge.references[0]}"
            for edge in inferred
            if len(edge.columns) == 1
        ],
    }
    return {name: content for name, content in sections.items() if content}


def _section(sketch: _Sketch, sketches: list[_Sketch], planner: Planner) -> list[str]:
    """One table's part of the template, without whatever the planner would not answer."""
    title = _spoken(sketch.table.name).capitalize()
    around = Surroundings(headings=("Report", title))

    def answered(kind: Kind, text: str) -> bool:
        before = f"{text.capitalize()}: " if kind == "value" else ""
        return _runs(Request("", text, kind, surroundings=replace(around, before=before)), planner)

    measures = [*list(sketch.metrics)[:_EACH], f"number of {_spoken(sketch.table.name)}"]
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
    for category in _categories(sketch, sketches, planner):
        if kinds and answered(kinds[0], text := f"{measures[0]} by {category}"):
            lines.append(f"{{{{ {kinds.pop(0)}: {text} }}}}")
    return lines


def _categories(sketch: _Sketch, sketches: list[_Sketch], planner: Planner) -> Iterator[str]:
    """What the table's rows can be grouped by: its own categories, then its parents'."""
    yield from (_spoken(column.name) for column in sketch.categories)
    parents = [edge.parent for edge in planner.joins.edges if edge.child == sketch.table.name]
    for other in sketches:
        if other.table.name in parents and other is not sketch:
            for column in other.categories:
                yield f"{_spoken(other.table.name)} {_spoken(column.name)}"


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
