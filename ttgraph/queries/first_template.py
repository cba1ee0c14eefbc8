"""A first template for any database, of which the reader answers every part."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from ttgraph.errors import QueryError
from ttgraph.language import Period, capital
from ttgraph.plans import Kind, Labels, Occasion, Query, bind
from ttgraph.queries.planning import Planning
from ttgraph.reading import Request, Surroundings
from ttgraph.semantics import Draft, draft_definitions, load_definitions, plain_name

if TYPE_CHECKING:
    from ttgraph.sources import Source

MOST_SECTIONS = 3
MOST_FIGURES = 5
_BREAKDOWNS_TRIED = 8


def draft_project(source: "Source") -> tuple[str, str]:
    """Definitions as YAML, and a template as Markdown."""
    draft = draft_definitions(source)
    with TemporaryDirectory() as folder:
        path = Path(folder) / "semantics.yaml"
        path.write_text(draft.text(), "utf-8")
        planning = Planning(source, load_definitions(path, source.catalog, source.dialect))
    actuals = [metric.table for metric in draft.metrics if "target_of" not in metric.body]
    sections: list[str] = []
    for table in dict.fromkeys(actuals or [table.name for table in draft.ranked]):
        if len(sections) < MOST_SECTIONS and (lines := _section(table, draft, planning)):
            sections.append("\n\n".join(lines))
    return draft.text(), "\n\n".join([f"# {draft.say('template', 'title')}", *sections]) + "\n"


def _section(table: str, draft: Draft, planning: Planning) -> list[str]:
    """One table's part of the template, without whatever would not be answered."""
    rows = plain_name(Labels(planning.planner.schema, draft.language).rows(table))
    around = Surroundings(headings=(draft.say("template", "title"), rows.capitalize()))

    def say(key: str, **values: str) -> str:
        return draft.say("template", key, **values)

    def label(measure: str) -> str:
        return say("line", name=capital(measure))

    def first(kind: Kind, texts: Iterable[str]) -> list[str]:
        for text in texts:
            near = replace(around, before=label(text) if kind == "value" else "")
            if _runs(Request("", text, kind, surroundings=near), planning):
                return [f"{{{{ {kind}: {text} }}}}"]
        return []

    own = [m.name for m in draft.metrics if m.table == table and "target_of" not in m.body]
    counts = any(
        m.table == table and m.body.get("sql", "").startswith("COUNT") for m in draft.metrics
    )
    measures = [*own, *[say("count", rows=rows)] * (not counts)][:MOST_FIGURES]
    figures = {measure: mark for measure in measures for mark in first("value", [measure])}
    if not figures:
        return []
    main, names = next(iter(figures)), [*dict.fromkeys(draft.categories[table])][:_BREAKDOWNS_TRIED]
    lines = [f"## {rows.capitalize()}", "\n".join(f"- {label(m)}{figures[m]}" for m in figures)]
    lines += first("chart", [say("by_month", measure=main)])
    for target in (m.name for m in draft.metrics if m.body.get("target_of") == main):
        shared = [*(dimension.name for dimension in draft.dimensions), *names]
        lines += first(
            "table", (say("against", measure=main, target=target, name=n) for n in shared)
        )
    # One iterator, so that the paragraph goes on from the name that the table took.
    breakdowns = (say("by", measure=main, name=name) for name in names)
    return [*lines, *first("table", breakdowns), *first("text", breakdowns)]


def _runs(request: Request, planning: Planning) -> bool:
    """Whether the request is answered both with a period and without, and gives some rows."""
    today = date.today()
    for period in (Period.around(today, "year"), None):
        occasion = Occasion(today, period)
        query = planning.plan(request, [], occasion)
        if not isinstance(query, Query):
            return False
        try:
            result = planning.source.run(query.sql, bind(query, occasion, {}))
        except QueryError:
            return False
    return len(result.rows) > (request.kind == "chart")
