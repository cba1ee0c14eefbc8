"""The second step: a model writes the request over `metrics`, and the compiler does the rest."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ttgraph.context import Component, Priority
from ttgraph.errors import InputError
from ttgraph.language import language_of, normalise
from ttgraph.plans import (
    Binding,
    Compare,
    Declined,
    In,
    Metric,
    Named,
    Number,
    Plan,
    Query,
    Span,
    metrics_sql_of,
    read_metrics_sql,
    rewrite,
    walk,
)
from ttgraph.queries.model.attempt import Fault
from ttgraph.queries.model.prompt import texts
from ttgraph.queries.model.reply import REFUSAL
from ttgraph.queries.model.stand_ins import is_asked_for
from ttgraph.queries.model.task import Task
from ttgraph.queries.model.words import name_words, says
from ttgraph.queries.planning import Earlier
from ttgraph.queries.scoping import restricted
from ttgraph.semantics import Ref, Refusal
from ttgraph.sources import GRAINS, quoted

TIME_COLUMNS = (*GRAINS, "weekday")


def prompt_over_metrics(task: Task) -> list[Component]:
    """It lists only what the words name: a small model takes up any name that it is shown."""
    said, links, catalog = texts(), task.links, task.source.catalog
    names = [name.replace(" ", "_") for name in (*links.metrics, *links.dimensions, *links.filters)]
    columns = [*links.columns, *((value.table, value.column) for value in links.values)]
    for table in links.tables:
        columns += [(table, column) for column in task.planner.schema.label(table)]
        names += [f"COUNT({_quoted(table)}.*)"] * (not links.metrics)
    names += [f"{_quoted(table)}.{_quoted(column)}" for table, column in columns]
    lines = [said["names"].format(names=", ".join(dict.fromkeys([*names, *TIME_COLUMNS])))]
    period = task.said.period or (task.spans[0] if len(task.spans) == 1 else None)
    understood = Plan((Number(1),), where=task.said.conditions, period=period)
    written = metrics_sql_of(understood, task.definitions, catalog) or ""
    if rows := " ".join(written.split()).partition(" WHERE ")[2]:
        lines.append(said["rows"].format(rows=rows))
    lines += [said["parameter"].format(name=name) for name in task.resolved.bindings]
    return [
        Component.instructions(said["over_metrics"].format(refusal=REFUSAL)),
        Component.guidance(said["metrics_forms"]),
        Component("names", Priority.CRITICAL, "\n".join(lines)),
        Component.task(said["request"].format(request=task.resolved.text)),
    ]


def _quoted(name: str) -> str:
    return name if name.isidentifier() else quoted(name)


def query_over_metrics(sql: str, task: Task, earlier: Earlier) -> Query:
    """The query for a model's SQL over `metrics`. Raises `Fault` if it fails the audit."""
    planner, request, occasion = task.planner, task.request, task.occasion

    def bound(part: Any) -> Any:
        return task.resolved.bindings.get(part.name, part) if isinstance(part, Binding) else part

    try:
        plan = rewrite(read_metrics_sql(sql, planner.schema, occasion), bound)
    except (Refusal, InputError) as refusal:
        raise Fault(str(refusal)) from None
    # Our own headings and labels are in the report's language and formats, and a model's are not.
    plan = plan.but(headings=tuple(h for h in plan.headings if h.hidden), first_days=False)
    for name in _unasked(plan, task):
        raise Fault(f"The request does not ask for {name}.")
    left_over = planner.audit(request, plan, occasion, earlier, task.all_links.unplaced)
    query = left_over or planner.compile(plan, occasion, language_of(request.text))
    if isinstance(query, Query):
        query = restricted(query, request, occasion, planner)
    if isinstance(query, Declined):
        raise Fault(query.reason)
    leans_on = task.resolved.leans_on
    return replace(query, source="model", unreviewed=True, kind=task.kind, leans_on=leans_on)


def _unasked(plan: Plan, task: Task) -> Iterator[object]:
    """What the plan names and no word does. Giving a word a meaning was the first step's job."""
    links, schema = task.all_links, task.planner.schema
    values = {value.value for value in links.values}
    known = {*task.bindings.values(), *task.tested}
    if not (
        says("time", name_words(task.text))
        or any(getattr(g, "grain", "") for g in task.said.groups)
    ):
        yield from (f"each {g.grain}" for g in plan.groups if isinstance(g, Ref) and g.grain)
    for part in walk(plan):
        if isinstance(part, Span) and (part.start or part.phrase) and task.names_no_period:
            yield part.phrase or part.start
        if isinstance(part, Metric | Named) and part.name not in (*links.metrics, *links.filters):
            yield part.name
        elif isinstance(part, Ref) and (column := schema.plain(part)):
            asked = part.defined in links.dimensions or column in links.columns
            table = schema.table(column[0])
            if not (asked or is_asked_for(task, table, schema.column(*column))):
                yield ".".join(column)
        elif isinstance(part, Ref) and part.defined and part.defined not in links.dimensions:
            yield part.defined
        elif isinstance(part, Binding) and part not in known:
            yield f":{part.name}"
        elif isinstance(part, In | Compare):
            tested = part.values if isinstance(part, In) else (part.right,)
            for value in (v for v in tested if isinstance(v, str) and v not in values):
                if value not in known and not (
                    value[:4].isdigit() and normalise(value[:4]) in task.text
                ):
                    yield repr(value)
