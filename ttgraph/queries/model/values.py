"""Makes each text that a query compares with a value that the column really holds."""

from collections.abc import Iterator

from sqlglot import exp

from ttgraph.language import normalise
from ttgraph.queries.model.attempt import Fault
from ttgraph.queries.model.probe import Probes
from ttgraph.queries.model.task import Task
from ttgraph.queries.model.tree import Tree
from ttgraph.sources import Column, Table

_MOST_PROBED = 50


def compared_texts(tree: Tree) -> Iterator[tuple[exp.Literal, Table, Column]]:
    """Each text that is tested for being equal to a stored column."""
    for test in list(tree.root.find_all(exp.EQ, exp.NEQ, exp.In)):
        sides = [test.this, *(test.expressions or [test.expression])]
        stored = next(filter(None, map(tree.stored, filter(None, sides))), None)
        for side in sides:
            if stored and isinstance(side, exp.Literal) and side.is_string and side.name:
                yield side, *stored


def mend_values(tree: Tree, task: Task, probes: Probes) -> None:
    defined = " ".join(formula.sql for formula in task.formulas)
    for literal, table, column in list(compared_texts(tree))[:_MOST_PROBED]:
        text = literal.name
        if column.kind in ("date", "timestamp", "boolean", "other") or f"'{text}'" in defined:
            continue
        if column.kind != "text":
            _check_number(text, table, column)
            continue
        found = probes.spellings(table, column.name, text)
        if found == []:
            found = _other_names(task, table, column, text)
        if found is None or text in found:
            continue
        if len(found) != 1:
            choices = ", ".join(map(repr, probes.few_values(table, column.name)))
            raise Fault(
                f"{table.name}.{column.name} holds no value {text!r}."
                + f" It holds {choices}." * bool(choices)
            )
        literal.set("this", found[0])


def _check_number(text: str, table: Table, column: Column) -> None:
    try:
        float(text)
    except ValueError:
        raise Fault(f"{table.name}.{column.name} holds numbers, not {text!r}.") from None


def _other_names(task: Task, table: Table, column: Column, text: str) -> list[str]:
    """The stored values that `text` is another name for, such as USA for US."""
    values = [v for v in task.links.values if normalise(v.words) == normalise(text)]
    values += task.planner.link(f'"{text}"', task.occasion).values
    exact = [v for v in values if normalise(v.words).strip('"') == normalise(text)]
    here = [v for v in exact if (v.table, v.column) == (table.name, column.name)]
    return sorted({str(value.value) for value in here})
