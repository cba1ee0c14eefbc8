"""Rules for arithmetic on measures."""

from typing import Any

from ttgraph.plans import (
    Aggregate,
    Arithmetic,
    Exists,
    Measure,
    Metric,
    Number,
    Share,
    home_of,
    unit_of,
)
from ttgraph.reading.grammar.context import Context
from ttgraph.reading.grammar.rules_measures import filters_of, measured
from ttgraph.reading.grammar.rules_words import is_a_noun
from ttgraph.reading.linking.items import Item, Match, Rule, rule
from ttgraph.reading.measures import (
    aggregate_in,
    are_events,
    count_of,
    counted_by,
    is_a,
    is_money,
    limited,
    limits_of,
    rows_counted,
    unlimited,
)
from ttgraph.semantics import Ambiguity, Ref, Refusal, word_class

RULES: list[Rule] = []


@rule(RULES, "things=measure (is|have)* verb=table", "verb=table things=measure")
def _things_sold(context: Context, m: Match) -> list[Item] | None:
    """Products sold are units, unless "different" ones are asked for."""
    things, verb = m["things"].measure, m["verb"]
    counted = aggregate_in(things)
    selling = "trade" in verb.flags and any(
        word in verb.text.lower() for word in ("sell", "sold", "卖", "售")
    )
    if (
        not selling
        or not counted
        or not things
        or counted.function != "count"
        or "distinct" in m["things"].flags
        or "once" in context.asides
    ):
        return None
    units = context.units()
    if (
        units is None
        or m.follows("have", "no", "not")
        or (m.precedes("prep") and m.after[0].text == "to" and len(m.after) < 3)
    ):
        return None
    home, table = home_of(context.schema, units), counted.of.table
    goods = any(step.up and step.target == table for step in context.schema.joins.steps(home))
    if (
        not goods
        or context.schema.times.is_event(table)
        or context.schema.words(table)[-1] in word_class("people")
    ):
        return None
    return [m.made("measure", measure=limited(units, limits_of(things)), tables=(home,))]


def _as_measure(context: Context, item: Item, conds: list[Item]) -> Measure:
    if item.measure:
        measure = item.measure
    elif item.kind == "table":
        measure = Aggregate("count", item.ref)
    elif "things" in item.flags:
        measure = count_of(context.things(item) or item.ref)
    elif context.schema.is_additive(item.ref):
        measure = Aggregate("sum", item.ref)
    else:
        raise Refusal(f'It does not say whether to add up or to average "{item.text}".')
    return limited(measure, filters_of(conds))


@rule(
    RULES,
    "ratio (of|between)? a=cond* top=(measure|table|column) (prep|and)"
    " b=cond* bottom=(measure|table|column)",
    "a=cond* top=(measure|table|column) (and|prep)"
    " b=cond* bottom=(measure|table|column) poss? ratio",
    "a=cond* top=(measure|table|column) divided b=cond* bottom=(measure|table|column)",
)
def _ratio(context: Context, m: Match) -> list[Item] | None:
    if any(item.kind in ("cond", "bound", "cmp") for item in m.after) or (
        m.has("column") and any(i.kind == "each" for i in m.after)
    ):
        return None
    top = _as_measure(context, m["top"], m.all("a"))
    bottom = _as_measure(context, m["bottom"], m.all("b"))
    return [measured(m, Arithmetic(top, "/", bottom), m["top"], "said")]


@rule(RULES, "marks=table word=rate")
def _rate_of_marked(context: Context, m: Match) -> list[Item] | None:
    """The return rate, where a list with no dates or amounts marks the orders that came back."""
    schema, marks = context.schema, m["marks"].ref.table
    events = [
        step.target for step in schema.joins.steps(marks) if schema.times.is_event(step.target)
    ]
    columns = (Ref(table=marks, column=column.name) for column in schema.table(marks).columns)
    if len(events) != 1 or schema.times.dates(marks) or any(map(schema.is_quantity, columns)):
        return None
    every = rows_counted(schema, events[0])
    share = Share(limited(every, (Exists(marks),)), every)
    return [m.made("measure", measure=share, tables=(events[0],)).flagged("said")]


@rule(RULES, "top=(measure|table) per n=number bottom=(measure|table)")
def _per_thousand(context: Context, m: Match) -> list[Item] | None:
    if m["n"].flags or m["n"].args:
        return None
    top, bottom = (_as_measure(context, m[name], []) for name in ("top", "bottom"))
    scaled = Arithmetic(Arithmetic(top, "*", Number(m["n"].values[0])), "/", bottom)
    return [measured(m, scaled, m["top"], "said")]


@rule(RULES, "top=measure per unit=unit")
def _per_unit(context: Context, m: Match) -> list[Item] | None:
    """Revenue per kilometre, where the measured rows hold kilometres."""
    schema, table = context.schema, m["top"].tables[0]
    refs = (Ref(table=table, column=column.name) for column in schema.table(table).columns)
    found = [r for r in refs if schema.is_quantity(r) and unit_of(schema, r) == m["unit"].arg()]
    if len(found) != 1:
        return None
    summed = Aggregate("sum", found[0])
    return [*m.items[:2], m["unit"].but(kind="measure", measure=summed, tables=(table,), args=())]


@rule(RULES, "top=(measure|column) per bottom=(measure|table|column)")
def _per(context: Context, m: Match) -> list[Item] | None:
    """Revenue per unit, or per order, is a ratio. Revenue per customer is a grouping."""
    top, bottom, schema = m["top"], m["bottom"], context.schema
    if top.measure and (count := _count_apart(context, top.measure, bottom)):
        return [measured(m, Arithmetic(top.measure, "/", count), top, "said")]
    things = counted_by(schema, bottom.measure)
    if things and is_a_noun(context, bottom, things) and not are_events(schema, things):
        bottom = context.as_noun(bottom, things)
    if bottom.kind == "table" or "things" in bottom.flags:
        divides = top.measure and are_events(schema, bottom.ref)
    else:
        divides = all(item.measure or schema.is_additive(item.ref) for item in (top, bottom))
    if not divides:
        return None if bottom is m["bottom"] else [*m.items[:2], bottom]
    if is_a(top.measure, "avg", "min", "max"):
        raise Ambiguity(f'"{top.text}" cannot be divided again. Ask for a total per row.')
    ratio = Arithmetic(_as_measure(context, top, []), "/", _as_measure(context, bottom, []))
    return [measured(m, ratio, top, "said")]


def _count_apart(context: Context, top: Measure, noun: Item) -> Measure | None:
    """The headcount, for revenue per employee where no sale is any one employee's."""
    schema, things = context.schema, context.things(noun)
    if not things or not things.table or context.above(things.table, home_of(schema, top)):
        return None
    counts = [m for m in map(Metric, schema.definitions.metrics) if counted_by(schema, m) == things]
    return counts[0] if len(counts) == 1 else None


@rule(
    RULES,
    "left=(measure|column) word=(minus|plus|times|divided) right=(measure|column|number)",
    "right=number word=times left=(measure|column)",
)
def _arithmetic(context: Context, m: Match) -> list[Item] | None:
    left, right, kind = m["left"], m["right"], m["word"].kind
    sides = [item for item in (left, right) if item.kind != "number"]
    if not all(item.measure or context.schema.is_additive(item.ref) for item in sides):
        return None
    if m.precedes("times", "divided") and kind in ("minus", "plus"):
        raise Ambiguity(f'It is not clear what "{m.after[0].text}" applies to. Write it in SQL.')
    if right.flags & {"percent", "ordinal"} or (kind == "times" and len(sides) > 1):
        return None
    first, *second = (_as_measure(context, item, []) for item in sides)
    if (
        second
        and kind != "divided"
        and len({is_money(context.schema, x) for x in (first, *second)}) > 1
    ):
        return [left, m["word"].but(kind="and"), right] if kind == "plus" else None
    sign: Any = {"minus": "-", "plus": "+", "times": "*", "divided": "/"}[kind]
    result = Arithmetic(first, sign, second[0] if second else Number(right.values[0]))
    return [measured(m, result, left, "said")]


@rule(
    RULES,
    "top=(measure|column) is share of sum? bottom=(measure|column)",
    "top=(measure|column) makes_up sum? bottom=(measure|column) poss? share?",
)
def _percentage_of(context: Context, m: Match) -> list[Item] | None:
    """One measure as a percentage of another. Of the same one, it is a share."""
    if not all(m[name].measure or context.is_quantity(m[name].ref) for name in ("top", "bottom")):
        return None
    top, bottom = (_as_measure(context, m[name], []) for name in ("top", "bottom"))
    if unlimited(top) == unlimited(bottom):
        return None
    return [measured(m, Share(top, bottom), m["top"], "said")]
