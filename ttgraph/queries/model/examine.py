"""From a model's reply to a query that can be believed."""

from sqlglot import exp

from ttgraph.errors import QueryError
from ttgraph.plans import Query
from ttgraph.queries.model.attempt import Fault
from ttgraph.queries.model.dates import hold_to_periods
from ttgraph.queries.model.dialect import localise, understand, written
from ttgraph.queries.model.fanout import check_fan_out
from ttgraph.queries.model.metrics import check_definitions, check_sql_can_say_it
from ttgraph.queries.model.names import mend_names
from ttgraph.queries.model.probe import Probes
from ttgraph.queries.model.reply import query_in
from ttgraph.queries.model.shape import check_shape
from ttgraph.queries.model.stand_ins import check_no_stand_in
from ttgraph.queries.model.task import Task
from ttgraph.queries.model.terms import check_terms
from ttgraph.queries.model.tree import Tree
from ttgraph.queries.model.values import compared_texts, mend_values
from ttgraph.sources import guard


def examine(reply: str, task: Task, probes: Probes) -> Query:
    """The reply's query, mended. Raises `Fault` if it cannot be believed."""
    try:
        return _examined(reply, task, probes)
    except RecursionError:
        raise Fault("The query is nested too deeply.") from None


def _examined(reply: str, task: Task, probes: Probes) -> Query:
    source = task.source
    check_sql_can_say_it(task)
    tree = Tree(query_in(reply, source.dialect), source.catalog, source.dialect)
    understand(tree)
    mend_names(tree, task)
    time = hold_to_periods(tree, task)
    mend_values(tree, task, probes)
    check_no_stand_in(tree, task)
    check_fan_out(tree, probes)
    check_definitions(tree, task)
    check_terms(tree, task)
    check_shape(tree, task, probes)
    localise(tree)
    sql = written(tree.root, source.dialect, pretty=True)
    names = _tried(sql, task)
    return Query(
        sql,
        "model",
        {name: task.bindings[name] for name in names},
        _reading(tree, task, names),
        kind=task.kind,
        leans_on=task.resolved.leans_on,
        event_time=".".join(time) if time else None,
        unreviewed=True,
    )


def _tried(sql: str, task: Task) -> list[str]:
    """Have the engine compile the query, so that its complaint can go back to the model."""
    source = task.source
    try:
        names = guard.parameters(sql, source.dialect)
        if all(task.bindings[name].kind == "period" for name in names):
            days = dict.fromkeys(names, task.occasion.as_of)
            source.run(f"SELECT 1 WHERE 1 = 0 AND EXISTS ({sql})", days)
    except QueryError as error:
        raise Fault(error.cause) from None
    return names


def _reading(tree: Tree, task: Task, parameters: list[str]) -> str:
    """What code can say of the query in plain words. The SQL itself is what needs review."""
    tables = dict.fromkeys(table.name for table in tree.tables())
    parts = [f"A model's query on {', '.join(tables)}"]
    for window in task.windows:
        if {f"{window.name}_start", f"{window.name}_end"} <= set(parameters):
            parts.append(f"dated {{{window.name}_start}} to {{{window.name}_end}}")
    tests = [
        f"{column.name} {exp.convert(literal.name).sql()}"
        for literal, _, column in compared_texts(tree)
    ]
    if tests:
        parts.append(f"testing for {', '.join(dict.fromkeys(tests))}")
    return ", ".join(parts)
