"""The prompt: instructions, schema and definitions that never change, then this request's notes."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import sqlglot
import yaml
from sqlglot import exp

from ttgraph.context import Component, Count, Place, Priority
from ttgraph.language import BM25, keywords
from ttgraph.queries.lock_entry import Entry
from ttgraph.queries.model.attempt import Attempt
from ttgraph.queries.model.dates import condition_for
from ttgraph.queries.model.dialect import written
from ttgraph.queries.model.names import formula_tree
from ttgraph.queries.model.reply import REFUSAL
from ttgraph.queries.model.schema_prompt import schema_component
from ttgraph.queries.model.task import Task
from ttgraph.queries.model.tree import identifier
from ttgraph.semantics import Formula


@cache
def texts() -> dict[str, Any]:
    loaded: dict[str, Any] = yaml.safe_load(Path(__file__).with_name("prompts.yaml").read_bytes())
    return loaded


def components(
    task: Task, examples: Sequence[Entry], attempts: Sequence[Attempt], count: Count
) -> list[Component]:
    said, source = texts(), task.source
    dialect = said["dialects"].get(source.dialect, source.dialect)
    month = written(sqlglot.parse_one("STRFTIME('%Y-%m', t.day)", read="sqlite"), source.dialect)
    linked = [*task.links.tables, *(".".join(column) for column in sorted(task.columns))]
    question = said["question"].format(question=task.text)
    repair = [said["repair"].format(sql=a.sql, error=a.error) for a in attempts[-1:]]
    return [
        Component.instructions(said["instructions"].format(dialect=dialect, refusal=REFUSAL)),
        Component.guidance(said["guidance"].format(month=month), said["short_guidance"]),
        schema_component(
            source.catalog, task.definitions, task.text, linked, count=count, dialect=source.dialect
        ),
        _definitions(task),
        Component.examples(_examples(task, examples), said["examples"]),
        Component.task("\n".join([*_notes(task), question, *repair])),
    ]


def _definitions(task: Task) -> Component:
    """All of them, for a word that nobody listed as an alias. The named ones are in the notes."""
    given = task.definitions
    metrics = [metric for metric in given.metrics.values() if task.is_plain(metric)]
    formulas = [*metrics, *given.dimensions.values(), *given.filters.values()]
    lines = [texts()["definitions"], *(_defined(task, formula) for formula in formulas)]
    whole = Component.lines("definitions", "\n".join(lines) if formulas else "", Priority.MEDIUM)
    return Component(
        whole.name, whole.priority, whole.text, place=Place.PREFIX, shrink=whole.shrink
    )


def _defined(task: Task, formula: Formula) -> str:
    dialect = task.source.dialect
    tree = formula_tree(formula, task.definitions, dialect)
    for name in list(tree.find_all(exp.Identifier)):
        name.replace(identifier(name.name, dialect))
    note = f" -- {' '.join(formula.description.split())}" if formula.description else ""
    return f"{formula.name} = {written(tree, dialect)}{note}"


def _examples(task: Task, entries: Sequence[Entry]) -> list[str]:
    questions = [", ".join([entry.placeholder, *entry.context]) for entry in entries]
    scores = BM25(map(keywords, questions)).scores(keywords(task.text)) if entries else []
    best = sorted(range(len(scores)), key=lambda place: -scores[place])
    return [
        texts()["example"].format(question=questions[n], sql=" ".join(entries[n].sql.split()))
        for n in best[:10]
        if scores[n] > 0
    ]


def _notes(task: Task) -> list[str]:
    said, dialect = texts(), task.source.dialect

    def column(table: str, name: str) -> str:
        return f"{table}.{identifier(name, dialect).sql(dialect)}"

    notes = [_defined(task, formula) for formula in task.formulas]
    for value in task.links.values:
        stored = exp.convert(value.value).sql(dialect)
        notes.append(f"{value.words}: {column(value.table, value.column)} = {stored}")
    for window in task.windows:
        if window.asked and (task.event_time or not task.names_no_period):
            notes.append(f"{window.period.label()}: {condition_for(task, window)}")
    notes += [said["parameter"].format(name=name) for name in task.parameters]
    notes += [f":{name} is the report's {name}" for name in task.links.params]
    named = task.columns - {c for formula in task.formulas for c in formula.columns}
    named -= {(value.table, value.column) for value in task.links.values}
    notes += [f"Use {column(*each)}" for each in sorted(named)]
    if any(getattr(group, "grain", "") == "month" for group in task.said.groups):
        notes.append(said["monthly"])
    if task.said.figure.share:
        notes.append(said["share"])
    if limit := task.limit:
        notes.append(said["limit"].format(limit=limit))
    elif task.said.limit == 1 and task.said.order and not task.numbers:
        notes.append(said["winner"])
    elif task.kind == "value":
        notes.append(said["one_value"])
    return [said["notes"], *(f"- {note}" for note in dict.fromkeys(notes))] if notes else []
