"""Rules that compare a column or a measure with numbers."""

from collections.abc import Sequence
from typing import Any

from ttgraph.plans import Aggregate, Compare, Condition, Measure, Metric, Overall, unit_of
from ttgraph.reading.conditions import compared, negated, subject
from ttgraph.reading.fragment import Figure, Test
from ttgraph.reading.grammar.context import NOUNS, Context, tables_named
from ttgraph.reading.grammar.rules_nouns import FITS
from ttgraph.reading.grammar.rules_values import tested
from ttgraph.reading.linking.items import Item, Match, Rule, rule
from ttgraph.reading.measures import (
    aggregate_in,
    counted_by,
    is_a,
    is_rate,
    limited,
    metrics_in,
    sole_sum_of,
)
from ttgraph.semantics import Ambiguity, Ref, Refusal

BOUNDS: list[Rule] = []
RULES: list[Rule] = []
_OPPOSITE = {">": "<=", ">=": "<", "<": ">=", "<=": ">"}


@rule(BOUNDS, "(between|prep) low=number (and|prep) high=number", "low=number prep high=number")
def _range(context: Context, m: Match) -> list[Item]:
    low, high = m["low"], m["high"]
    values = tuple(sorted(low.values + high.values))
    return [
        m.made(
            "bound",
            high,
            args=("between", "", high.arg()),
            values=values,
            flags=low.flags | high.flags,
        )
    ]


@rule(BOUNDS, "column=column word=prep number=number")
def _within(context: Context, m: Match) -> list[Item] | None:
    """A first response within 30 minutes."""
    if m["word"].text.lower() != "within" or not m["number"].args:
        return None
    return [m["column"], m["word"].but(kind="cmp", args=("<=",)), m["number"]]


@rule(BOUNDS, "cmp=cmp number=number", "number=number cmp=after")
def _bound(context: Context, m: Match) -> list[Item]:
    number = m["number"]
    bound = m.made("bound", number, args=(m["cmp"].arg(), m["cmp"].arg(1), number.arg()))
    return [bound.flagged(*m["cmp"].flags & {"money"})]


@rule(RULES, "number=number noun=(table|column) cmp=after")
def _bound_around(context: Context, m: Match) -> list[Item]:
    return [m["number"].but(kind="bound", args=(m["cmp"].arg(), "", "")), m["noun"]]


@rule(RULES, "first=number (or|comma)+ second=number")
def _numbers(context: Context, m: Match) -> list[Item]:
    return [m.made("number", m["first"], values=m["first"].values + m["second"].values)]


def _compare(context: Context, ref: Ref, bound: Item, *, denied: bool = False) -> Condition:
    op: Any = bound.arg() if bound.kind == "bound" else "="
    unit = bound.arg(2) if bound.kind == "bound" else bound.arg()
    values = bound.values
    if unit and unit != "aged" and unit != unit_of(context.schema, ref):
        ref = ref.but(unit=unit)
    column = context.schema.plain(ref)
    if "percent" in bound.flags and not (column and "percent" in context.schema.words(*column)):
        raise Ambiguity(
            f"{ref.column} may be stored from 0 to 1 or to 100. Give the stored number, with no %."
        )
    if op == "=" and not context.schema.is_number(ref):
        values = tuple(map(str, values))
    return negated(compared(ref, op, values), denied)


@rule(
    RULES,
    "column=column (is|of|that|have|prep)* not? is? bound=(bound|number)",
    "bound=(bound|number) (prep|poss|of)? column=column",
)
def _column_compared(context: Context, m: Match) -> list[Item] | None:
    column, bound = m["column"], m["bound"]
    if not context.is_numeric(column.ref) or "ordinal" in bound.flags:
        return None
    if bound.kind == "number" and (
        m.follows("top", "bottom", "max", "min") or m.precedes("max", "min")
    ):
        return None
    if (
        m.items[0] is column
        and m.precedes("table")
        and not context.chinese
        and "plural" in m.after[0].flags
    ):
        return None
    if m.items[0] is bound and not context.is_quantity(column.ref):
        return None
    if bound.kind == "number" and any(
        item.kind == "prep" and item.text not in ("at", "to") for item in m.items
    ):
        return None
    return tested(m, column, _compare(context, column.ref, bound, denied=m.has("not")))


@rule(RULES, "column=column (is|that|of)* not? cmp=cmp its? other=(avg|measure|column)")
def _against_another(context: Context, m: Match) -> list[Item] | None:
    column, other = m["column"], m["other"]
    if other.ref == column.ref or (
        other.kind == "column"
        and not (context.is_numeric(other.ref) and m.precedes("end", "stop", "prep", "poss"))
    ):
        return None
    value = Aggregate("avg", column.ref) if other.kind == "avg" else other.measure or other.ref
    if isinstance(value, Measure) and (
        not is_a(value, "avg") or m.precedes("prep", "of", "each", "per", "cond")
    ):
        whole = len(m.after) > 1 and m.after[1].ref.table in column.tables and len(m.after) < 4
        if not is_a(value, "avg") or not whole or any(item.kind == "cond" for item in m.after):
            return None
    op: Any = m["cmp"].arg()
    test = Compare(column.ref, op, Overall(value) if isinstance(value, Measure) else value)
    return tested(m, column, negated(test, m.has("not")))


@rule(RULES, "cmp=cmp avg=(avg|measure) column=column?")
def _above_average(context: Context, m: Match) -> list[Item] | None:
    measure = m["avg"].measure
    if m["cmp"].arg(1) and not measure:
        measure = Aggregate(
            "avg", context.concept(m["cmp"].arg(1), tables_named(m.before[::-1]))[0]
        )
    average = aggregate_in(measure)
    if (
        not measure
        or not average
        or average.function != "avg"
        or not m.precedes("end", "stop")
        or m.follows("measure")
    ):
        return None
    op: Any = m["cmp"].arg()
    return [
        m.made(
            "cond",
            filter=Compare(average.of, op, Overall(measure)),
            tables=context.schema.tables_of(average.of),
        )
    ]


@rule(
    RULES,
    "measure=measure (is|of|that|prep|verb)* not? bound=bound",
    "bound=bound (prep|of)? measure=measure",
)
def _measure_compared(context: Context, m: Match) -> list[Item] | None:
    measure, bound = m["measure"].measure, m["bound"]
    if (
        m["measure"].text.lower().startswith("how many")
        and m.has("is")
        and m.precedes("prep", "each", "by")
    ):
        return None
    if measure is None or bound.arg(1) or bound.arg(2):
        return None
    if column := _of_each_row(context, measure, (*m.before, *m.after)):
        return tested(
            m, m["measure"].but(measure=None), _compare(context, column, bound, denied=m.has("not"))
        )
    if bound.arg() == "between" and all(1900 < value < 2100 for value in bound.values):
        context.cost += 4 * FITS
    if (m.items[0] is m["measure"] and m.has("verb")) or (
        m.precedes("table") and m.items[0] is m["measure"] and not context.chinese
    ):
        return None
    alone = not any(item.kind in NOUNS or item.measure for item in (*m.before, *m.after))
    things = counted_by(context.schema, measure)
    is_each = things and "plural" in m["measure"].flags and m.items[0] is m["measure"]
    is_about_worth = "money" in bound.flags or (alone and not context.partial)
    if (is_a(measure, "count") or is_each) and is_about_worth:
        return None
    if "percent" in bound.flags and not is_rate(context.schema, measure):
        return None
    return [m.made("having", m["measure"], test=bounded(Figure(measure), bound, m.has("not")))]


def _of_each_row(context: Context, measure: Measure, others: Sequence[Item]) -> Ref | None:
    """In "events with over 200 delegates", the metric is the column that it adds up."""
    metric = next(metrics_in(context.schema, measure), None)
    if not metric or measure != Metric(metric.name) or len(metric.columns) != 1:
        return None
    column = Ref(table=metric.columns[0][0], column=metric.columns[0][1])
    counted = [context.things(item) for item in others if item.measure or item.kind == "table"]
    is_plain = sole_sum_of(context.schema, column) == measure and not metric.where
    return column if is_plain and counted == [Ref(table=column.table)] else None


def bounded(figure: Figure, bound: Item, denied: bool = False) -> Test:
    op = bound.arg() if bound.kind == "bound" else "="
    if denied and op not in _OPPOSITE:
        raise Refusal(f'It is not clear what "not {bound.text}" allows.')
    return Test(figure, _OPPOSITE[op] if denied else op, bound.values)


@rule(
    RULES,
    "bound=(bound|number) distinct? conds=cond* noun=(table|column)",
    "noun=table bound=bound",
)
def _so_many(context: Context, m: Match) -> list[Item] | None:
    """More than 5 orders. A bare number counts only after "with" or "has"."""
    bound, noun = m["bound"], m["noun"]
    if bound.flags & {"money", "percent", "ordinal"} or any(bound.args[bound.kind == "bound" :]):
        return None
    if m.items[0] is noun and "pieces" not in bound.flags:
        return None
    if bound.kind == "number" and not m.follows("have", "is", "verb", "rel"):
        return None
    if bound.kind == "number" and (
        "definite" in bound.flags or any(i.kind in ("max", "min") for i in m.after)
    ):
        return None
    filters = tuple(item.filter for item in m.all("conds") if item.filter)
    counted = noun.kind == "table" and not m.has("distinct")
    measure = limited(Aggregate("count" if counted else "distinct", noun.ref), filters)
    return [m.made("having", noun, test=bounded(Figure(measure), bound), measure=measure)]


@rule(RULES, "not? bound=(bound|number)")
def _implied_column(context: Context, m: Match) -> list[Item] | None:
    """Older than 30, invoices over $10, longer than 5 minutes."""
    bound = m["bound"]
    unit = bound.arg(2) if bound.kind == "bound" else bound.arg()
    name = "age" if unit == "aged" else bound.arg(1) if bound.kind == "bound" else ""
    previous = next(
        (item for item in reversed(m.before) if item.kind not in ("or", "and", "is")), None
    )
    tables = tables_named(
        [*reversed(m.before), *m.after] if not context.chinese else [*m.after, *m.before]
    )
    if context.voice == "reply" and bound.kind == "bound" and not (name or unit or tables):
        return [m.made("having", test=bounded(Figure(), bound, m.has("not")))]
    if name or unit:
        ref, reverse = context.concept(name or "length", tables)
        if reverse:
            raise Refusal(
                "The data hold a date of birth, and no age. Name the dates that you mean."
            )
    elif (
        bound.kind == "bound"
        and m.follows("or", "and")
        and previous
        and previous.filter
        and subject(previous.filter).column
    ):
        ref = subject(previous.filter)
    elif _is_about_worth(context, bound, previous, tables):
        worth = context.worth(tables[0])
        if not isinstance(worth, Aggregate):
            test = bounded(Figure(worth), bound, m.has("not"))
            return [m.made("having", test=test, measure=worth)]
        ref = worth.of
    elif "money" in bound.flags and tables and (amount := context.schema.amount(tables[0])):
        ref = amount
    elif (
        bound.kind == "number"
        and m.follows("table")
        and not context.chinese
        and not m.precedes(*NOUNS, "max", "min")
    ):
        key = context.schema.key(m.before[-1].ref.table)
        if len(key) != 1 or "plural" in m.before[-1].flags or "verb" in m.before[-1].flags:
            return None
        ref = Ref(table=m.before[-1].ref.table, column=key[0])
        context.cost += FITS
    else:
        return None
    return [
        m.made(
            "cond",
            filter=_compare(context, ref, bound, denied=m.has("not")),
            tables=context.schema.tables_of(ref),
        )
    ]


def _is_about_worth(
    context: Context, bound: Item, previous: Item | None, tables: list[str]
) -> bool:
    """Whether it limits what an event is worth, as in "orders over 500"."""
    if bound.kind != "bound" or not tables or not context.schema.times.is_event(tables[0]):
        return False
    return "money" in bound.flags or bool(
        previous and (previous.measure or previous.kind == "table")
    )
