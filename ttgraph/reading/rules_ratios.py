"""Rules that divide one measure by another."""

from ttgraph.plans import home_of, unit_of
from ttgraph.plans.plan import Measure
from ttgraph.reading.context import Context
from ttgraph.reading.items import Item, Match, Rule, rule
from ttgraph.reading.rules_measures import filters_of, measured
from ttgraph.semantics import Ambiguity, Ref, Refusal, word_class

RULES: list[Rule] = []


@rule(RULES, "things=measure (is|have)* verb=table", "verb=table things=measure")
def _things_sold(context: Context, m: Match) -> list[Item] | None:
    """Products sold are units, unless "different" ones are asked for."""
    counted, verb = m["things"].measure, m["verb"]
    selling = "trade" in verb.flags and any(
        word in verb.text.lower() for word in ("sell", "sold", "卖", "售")
    )
    if (
        not selling
        or not counted
        or counted.aggregate != "count"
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
    return [m.made("measure", measure=units.but(filters=counted.filters), tables=(home,))]


def _as_measure(context: Context, item: Item, conds: list[Item]) -> Measure:
    if item.measure:
        measure = item.measure
    elif item.kind == "table":
        measure = Measure(aggregate="count", of=item.ref)
    elif context.schema.is_additive(item.ref):
        measure = Measure(aggregate="sum", of=item.ref)
    else:
        raise Refusal(f'It does not say whether to add up or to average "{item.text}".')
    return measure.but(filters=measure.filters + filters_of(conds))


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
    return [measured(m, top.but(per=bottom), m["top"], "said")]


@rule(RULES, "conds=cond+ kind=table rest=(is share of (sum|cond)*) whole=(table|measure)")
def _kind_as_a_share(context: Context, m: Match) -> list[Item] | None:
    """In "party games as a share of all loans", it is loans that are counted."""
    if m["whole"].ref == m["kind"].ref:
        return None
    return [*m.all("conds"), *m.all("rest"), m["whole"]]


@rule(RULES, "top=measure per unit=unit")
def _per_unit(context: Context, m: Match) -> list[Item] | None:
    """Revenue per kilometre, where the measured rows hold kilometres."""
    schema, table = context.schema, m["top"].tables[0]
    refs = (Ref(table=table, column=column.name) for column in schema.table(table).columns)
    found = [r for r in refs if schema.is_quantity(r) and unit_of(schema, r) == m["unit"].arg()]
    if len(found) != 1:
        return None
    summed = Measure(aggregate="sum", of=found[0])
    return [*m.items[:2], m["unit"].but(kind="measure", measure=summed, tables=(table,), args=())]


@rule(RULES, "top=measure per bottom=(measure|table)")
def _per(context: Context, m: Match) -> list[Item] | None:
    """Revenue per unit, or per order, is a ratio. Revenue per customer is a grouping."""
    top, bottom = m["top"].measure, m["bottom"]
    if top is None or (
        bottom.kind == "table" and not context.schema.times.is_event(bottom.ref.table)
    ):
        return None
    if top.aggregate in ("avg", "min", "max"):
        raise Ambiguity(f'"{m["top"].text}" cannot be divided again. Ask for a total per row.')
    return [measured(m, top.but(per=_as_measure(context, bottom, [])), m["top"], "said")]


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
    if top.of == bottom.of:
        return None
    return [measured(m, top.but(per=bottom, percent=True), m["top"], "said")]
