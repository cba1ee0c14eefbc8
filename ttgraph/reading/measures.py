"""What a measure counts, what limits it, and which metric is its target."""

import re
from collections.abc import Iterable, Iterator

from ttgraph.plans import (
    Aggregate,
    Arithmetic,
    Condition,
    Dated,
    In,
    Measure,
    Metric,
    Rollup,
    Seen,
    Where,
    home_of,
    traits_of,
    walk,
)
from ttgraph.reading.conditions import Conditions, subject, values_of
from ttgraph.semantics import Metric as Definition
from ttgraph.semantics import Ref, Refusal, Schema, word_class

_COUNT = re.compile(r"COUNT\((DISTINCT )?[^(),]+\)", re.IGNORECASE)
_OF_A_COLUMN = re.compile(r"(SUM|AVG)\([^()*/+]+\)", re.IGNORECASE)
_DENIAL = re.compile(r"<>|!=|\bNOT\b(?! NULL)", re.IGNORECASE)


def count_of(thing: Ref) -> Aggregate:
    """The number of a table's rows, or of a column's different values."""
    return Aggregate("count" if thing.table and not thing.column else "distinct", thing)


def rows_counted(schema: Schema, table: str) -> Aggregate:
    """The number of orders, though a sheet of that name may have a row for each line."""
    own = (*schema.words(table), "id")
    keys = [c.name for c in schema.table(table).columns if schema.words(table, c.name) == own]
    repeats = keys and schema.times.is_event(table) and not schema.is_unique(table, keys[0])
    return count_of(Ref(table=table, column=keys[0] if repeats else ""))


def limited(measure: Measure, conditions: Iterable[Condition]) -> Measure:
    every = tuple(dict.fromkeys((*limits_of(measure), *conditions)))
    return Where(unlimited(measure), every) if every else measure


def limits_of(measure: Measure) -> Conditions:
    return measure.conditions if isinstance(measure, Where) else ()


def unlimited(measure: Measure) -> Measure:
    return measure.of if isinstance(measure, Where) else measure


def aggregate_in(measure: Measure | None) -> Aggregate | None:
    """The one aggregate that it is, whatever rows and date it is taken over."""
    while isinstance(measure, Where | Dated):
        measure = measure.of
    return measure if isinstance(measure, Aggregate) else None


def is_a(measure: Measure | None, *functions: str) -> bool:
    aggregate = aggregate_in(measure)
    return aggregate is not None and aggregate.function in functions


def counted_by(schema: Schema, measure: Measure | None) -> Ref | None:
    """The things that it counts: a table's rows, or the values of a column."""
    while isinstance(measure, Where | Dated):
        measure = measure.of
    if isinstance(measure, Aggregate):
        return measure.of if measure.function in ("count", "distinct") else None
    metric = schema.definitions.metrics.get(measure.name) if isinstance(measure, Metric) else None
    found = _COUNT.fullmatch(metric.sql) if metric else None
    if not metric or not found or len(metric.columns) != 1:
        return None
    [(table, column)] = metric.columns
    edge = schema.joins.key(table, column)
    if edge and rows_counted(schema, table).of.column != column:
        return Ref(table=edge.parent if found[1] else table)
    whole_rows = not found[1] or schema.key(table) == (column,)
    return Ref(table=table, column="" if whole_rows else column)


def is_rate(schema: Schema, measure: Measure) -> bool:
    """Whether it is a percentage, so that its change is in points."""
    return traits_of(schema, measure).format == "percent"


def is_a_level(schema: Schema, measure: Measure) -> bool:
    """Whether it stands at a moment: a balance, a ratio of balances, or a count by one."""
    return traits_of(schema, measure).balance or any(
        metric.snapshot or metric.active for metric in metrics_in(schema, measure)
    )


def is_money(schema: Schema, measure: Measure) -> bool:
    return traits_of(schema, measure).format == "currency"


def metric_named(schema: Schema, words: frozenset[str]) -> Metric | None:
    """The one defined metric that has a name made of those words, and little else."""
    found = {
        metric.name
        for metric in schema.definitions.metrics.values()
        for title in (metric.name, *metric.aliases)
        if set(schema.split(title)) - {"sold"} <= words
    }
    return Metric(found.pop()) if len(found) == 1 else None


def targets(schema: Schema) -> dict[Metric, Metric]:
    """Each metric that is a target, with the metric that it is the target of."""
    metrics = schema.definitions.metrics.values()
    found = {Metric(m.name): Metric(m.target_of) for m in metrics if m.target_of}
    for metric in () if found else metrics:
        # "Sales target" says by its name what it is the target of, and a lone budget is of sales.
        words = frozenset(schema.split(metric.name))
        rest = words - word_class("targets")
        of = rest != words and metric_named(schema, rest or word_class("takings"))
        if of:
            found[Metric(metric.name)] = of
    return found


def target_for(schema: Schema, measure: Measure, named: Measure | None = None) -> Measure | None:
    """The measure's one target, under its conditions. `named` is what "budget" means elsewhere."""
    found = [target for target, of in targets(schema).items() if of == unlimited(measure)]
    if isinstance(named, Metric):
        kinds = word_class("targets") & set(schema.split(named.name))
        alike = [target for target in found if kinds & set(schema.split(target.name))]
        found = (
            [named] if named in found else alike or [t for t in found if "forecast" not in kinds]
        )
    return limited(found[0], limits_of(measure)) if len(found) == 1 else None


def is_an_average(schema: Schema, measure: Measure) -> bool:
    """Whether a metric is one already, as a margin or an average price is."""
    metric = schema.definitions.metrics.get(measure.name) if isinstance(measure, Metric) else None
    return bool(metric and (metric.ratio or "AVG(" in metric.sql or "/" in metric.sql))


def average_per(schema: Schema, total: Measure, each: Ref) -> Measure:
    """Among the customers or the months that have rows, or for each unit of a quantity."""
    if each.column and schema.is_quantity(each):
        if not schema.is_additive(each):
            raise Refusal(f"{each.column} does not add up, so nothing is so much for each.")
        units = sole_sum_of(schema, each) or Aggregate("sum", each)
        return Arithmetic(total, "/", limited(units, limits_of(total)))
    # Those whose rows a metric's rule all leaves out must not be counted.
    has_rules = any(metric.where or metric.time for metric in metrics_in(schema, total))
    if each.grain or has_rules or not traits_of(schema, total).additive:
        return Rollup("avg", total, (each,))
    home = home_of(schema, total)
    if not each.column and not each.defined and not schema.joins.is_above(each.table, home):
        raise Refusal(f"One row of {home} has many of {each.table}.")
    return Arithmetic(total, "/", limited(Aggregate("distinct", each, over=home), limits_of(total)))


def are_events(schema: Schema, things: Ref) -> bool:
    if not things.column:
        return bool(things.table) and schema.times.is_event(things.table)
    return not word_class("events").isdisjoint(schema.words(things.table, things.column))


def sole_sum_of(schema: Schema, column: Ref, function: str = "sum") -> Metric | None:
    """The one metric that adds a column up, unless its name says that it takes only a part."""
    sums = [
        metric
        for metric in schema.definitions.metrics.values()
        if (found := _OF_A_COLUMN.fullmatch(metric.sql))
        and found[1].lower() == function
        and metric.columns == (schema.plain(column),)
    ]
    if len(sums) != 1 or sums[0].target_of:
        return None
    rules = set(schema.split(sums[0].where.sql if sums[0].where else ""))
    rest = set(schema.split(sums[0].name)) - set(schema.words(*sums[0].columns[0]))
    return Metric(sums[0].name) if rest.isdisjoint(rules | word_class("targets")) else None


def only_leaves_out(schema: Schema, metric: Metric) -> bool:
    """Whether its rule takes some rows away, such as the cancelled ones, and picks none."""
    own = schema.definitions.metrics[metric.name]
    rule = own.where.sql if own.where and not own.time else ""
    return "'" in rule and bool(_DENIAL.search(rule))


def only_those_of(schema: Schema, count: Measure | None) -> Conditions:
    """That a row is one of those that a metric such as "failed orders" counts."""
    metric = schema.definitions.metrics[count.name] if isinstance(count, Metric) else None
    things = counted_by(schema, count)
    is_a_part = metric and (metric.where or metric.time or metric.active)
    return (Seen(things, count),) if is_a_part and things and count else ()


def metrics_in(schema: Schema, measures: object) -> Iterator[Definition]:
    """Each metric in some measures, and the metrics that those are made of."""
    for name in (part.name for part in walk(measures) if isinstance(part, Metric)):
        yield (metric := schema.definitions.metrics[name])
        yield from metrics_in(schema, tuple(map(Metric, metric.parts)))


def always_holds(schema: Schema, measure: Measure, conditions: Iterable[Condition]) -> bool:
    """Whether a metric has no other rows than these, so that their share would be all of it."""
    metric = schema.definitions.metrics.get(measure.name) if isinstance(measure, Metric) else None
    rule = metric.where.sql if metric and metric.where else ""
    values = [values_of(test) if isinstance(test, In) else () for test in conditions]
    return all(len(each) == 1 and rule.endswith(f" = '{each[0]}'") for each in values)


def left_out(schema: Schema, measure: Measure, conditions: Iterable[Condition]) -> str:
    """A value that is asked for, and that the definitions keep out of the measure."""
    definitions = schema.definitions
    metrics = [definitions.metrics[m.name] for m in walk(measure) if isinstance(m, Metric)]
    home = home_of(schema, measure)
    tables = [t for t in definitions.tables.values() if schema.joins.is_above(t.name, home)]
    rules = [*(m.where for m in metrics if m.where), *(t.where for t in tables if t.where)]
    for test in conditions:
        column = schema.plain(subject(test)) if isinstance(test, In) else None
        for rule in (each for each in rules if column in each.columns):
            denies = bool(_DENIAL.search(rule.sql))
            for value in values_of(test):
                is_listed = f"'{value}'" in rule.sql
                if isinstance(value, str) and is_listed == denies and "LIKE" not in rule.sql:
                    return value
    return ""
