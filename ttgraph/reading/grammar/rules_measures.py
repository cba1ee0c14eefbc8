"""Rules that make measures: aggregates and averages per something."""

from collections.abc import Sequence
from typing import Any

from ttgraph.plans import Aggregate, Measure, Metric, Rollup, home_of
from ttgraph.reading.conditions import Conditions
from ttgraph.reading.grammar.context import NOUNS, Context
from ttgraph.reading.grammar.rules_nouns import FITS
from ttgraph.reading.grammar.rules_words import is_vague
from ttgraph.reading.linking.items import Item, Match, Rule, rule
from ttgraph.reading.measures import average_per, counted_by, is_an_average, limited
from ttgraph.semantics import Ambiguity, Ref, Refusal, word_class

RULES: list[Rule] = []
_AGGREGATES = "(sum|avg|max|min|median)"


def measured(m: Match, measure: Measure, like: Item, *flags: str) -> Item:
    return m.made("measure", measure=measure, tables=like.tables, owner=like.owner).flagged(*flags)


def filters_of(items: list[Item]) -> Conditions:
    return tuple(item.filter for item in items if item.filter)


@rule(
    RULES,
    "much between=((table|cond|prep|each|column|have|is|change)*) verb=takings",
    "ask between=cond* verb=takings",
)
def _takings(context: Context, m: Match) -> list[Item]:
    if named := [item for item in m.all("between") if context.is_quantity(item.ref)]:
        rest = [item for item in m.all("between") if item is not named[0]]
        return [named[0].flagged("counted"), Item("prep"), *rest]
    made = context.as_takings(m["verb"])
    return [made, Item("prep"), *m.all("between")]


@rule(RULES, "word=ask between=((table|cond|prep|poss|of|have|column)+) verb=takings")
def _what_it_earned(context: Context, m: Match) -> Sequence[Item] | None:
    """ "What did the blue tents earn", but not "what tents earned"."""
    return _takings(context, m) if "did" in m["word"].flags and not is_vague(m["verb"]) else None


@rule(RULES, "takings (much|many money)")
def _takings_after(context: Context, m: Match) -> list[Item]:
    return [context.as_takings(m.made("measure"))]


@rule(
    RULES,
    f"first={_AGGREGATES} (comma|and)+ rest=(({_AGGREGATES} (comma|and)*)+) of? column=column",
)
def _several_aggregates(context: Context, m: Match) -> list[Item]:
    words = [item for item in (m["first"], *m.all("rest")) if item.kind not in ("comma", "and")]
    made = []
    for word in words:
        measure = Aggregate(_aggregate(word), m["column"].ref)
        made += [measured(m, measure, m["column"], "said"), Item("and")]
    return made[:-1]


def _aggregate(word: Item) -> Any:
    return word.kind


@rule(RULES, "word=(avg|sum) of? first=column (comma|and)+ second=column")
def _one_aggregate_of_several(context: Context, m: Match) -> list[Item] | None:
    if not (context.is_quantity(m["first"].ref) and context.is_quantity(m["second"].ref)):
        return None
    return [m["word"], m["first"], Item("and"), m["word"], m["second"]]


@rule(RULES, "n=number word=percentile")
def _percentile(context: Context, m: Match) -> list[Item] | None:
    share = m["n"].values[0] / 100
    return [m.made("median", values=(share,))] if 0 < share < 1 else None


@rule(RULES, "thing=(column|measure|worth) poss? word=median")
def _median_after(context: Context, m: Match) -> list[Item] | None:
    if m.precedes("of", "column", "measure", "table") or m.follows(*NOUNS):
        return None
    return [m["word"], m["thing"]]


@rule(
    RULES,
    "word=(median|max|min|avg) of? conds=cond* unit=(table|column) poss? worth",
    "unit=(table|column) poss? worth poss? word=(median|max|min|avg)",
    "word=(median|max|min) of? conds=cond* thing=(measure|column)"
    " per unit=(table|column|grain|measure)",
    "word=(median|max|min) of? conds=cond* unit=every thing=(measure|column)",
    "word=median of? conds=cond* unit=table thing=measure",
)
def _of_each(context: Context, m: Match) -> list[Item] | None:
    """An aggregate of aggregates: the median order value, the highest daily revenue."""
    word, unit, thing, schema = m["word"], m["unit"], m.get("thing"), context.schema
    named = any(item.kind in (*NOUNS, "which", "who", "when", "grain") for item in m.before)
    grain: Any = unit.arg() if unit.kind in ("grain", "every") else None
    each = Ref(grain=grain) if grain else context.things(unit)
    if not each or (word.kind in ("max", "min") and (named or word.arg())):
        return None
    if thing is None and (unit.kind == "column") != ("things" in unit.flags):
        return None
    if thing and not thing.measure and not schema.is_additive(thing.ref):
        return None
    inner = thing.measure or Aggregate("sum", thing.ref) if thing else context.worth(each.table)
    if thing and each == Ref(table=home_of(schema, inner)) and not thing.measure:
        return [word, *m.all("conds"), thing]
    if thing and not thing.measure and each.column:
        return None
    function, fraction = _function(word)
    rolled = Rollup(function, inner, (each,), fraction=fraction)
    return [*m.all("conds"), m.made("measure", measure=rolled, tables=unit.tables).flagged("said")]


def _function(word: Item) -> tuple[Any, float | None]:
    return ("percentile", word.values[0]) if word.values else (word.kind, None)


@rule(RULES, "word=median of? conds=((cond|period)*) thing=(column|measure)")
def _median(context: Context, m: Match) -> list[Item]:
    thing, (function, fraction) = m["thing"], _function(m["word"])
    if thing.measure or not context.is_quantity(thing.ref):
        raise Refusal(
            f'It does not say what the median of "{thing.text}" is over. Add "per order".'
        )
    measure = Aggregate(function, thing.ref, fraction=fraction)
    return [*m.all("conds"), measured(m, measure, thing, "said")]


@rule(RULES, "avg=avg rows=table per=per")
def _average_rows(context: Context, m: Match) -> list[Item]:
    rows = m["rows"]
    counted = rows.but(kind="measure", ref=Ref(), measure=Aggregate("count", rows.ref))
    return [m["avg"], counted, m["per"]]


@rule(RULES, "conds=cond* table=table word=sum")
def _total_after(context: Context, m: Match) -> list[Item] | None:
    plural = "plural" in m["table"].flags and not m.precedes("column", "measure")
    return [m["word"], *m.all("conds"), m["table"]] if plural else None


@rule(RULES, "avg=avg each unit=(table|column|grain) poss? (verb|have)? thing=(column|measure)")
def _average_of_each(context: Context, m: Match) -> list[Item] | None:
    return [m["avg"], m["thing"], Item("per"), m["unit"]] if context.chinese else None


@rule(RULES, "avg each unit=measure poss? (verb|have)? thing=measure")
def _average_of_each_counted(context: Context, m: Match) -> list[Item] | None:
    return [m["thing"], Item("per"), m["unit"]] if context.chinese else None


@rule(RULES, "(each|per) table=table poss? avg=avg thing=(column|measure)")
def _each_rows_average(context: Context, m: Match) -> list[Item] | None:
    if not context.chinese or not (m["thing"].measure or m["table"].ref.table in m["thing"].tables):
        return None
    return [m["avg"], m["thing"], Item("per"), m["table"]]


@rule(RULES, "(each|per) table=table avg=avg is? much", "avg=avg each table=table is? much")
def _each_is_how_much(context: Context, m: Match) -> list[Item]:
    return [m["avg"], m["table"]]


@rule(RULES, "avg=avg each thing=column")
def _average_of_each_row(context: Context, m: Match) -> list[Item] | None:
    return (
        [m["avg"], m["thing"]]
        if m["thing"].owner or (context.chinese and m.precedes("end", "stop", "is"))
        else None
    )


@rule(
    RULES,
    "avg every=every thing=(column|measure)",
    "every=(every|grain) avg thing=(column|measure)",
)
def _average_by_time(context: Context, m: Match) -> list[Item] | None:
    thing = m["thing"]
    if (
        m.items[0].kind == "every"
        or m.follows("each", "by")
        or not (thing.measure or context.schema.is_additive(thing.ref))
    ):
        return None
    return [Item("avg"), thing, Item("per"), m["every"].but(kind="grain")]


@rule(
    RULES,
    "avg of? conds=cond* thing=(column|measure) between=((cond|prep|period|verb)*)"
    " per unit=(table|column|grain)",
    "thing=measure between=((verb|have|is)*) (per|each) unit=(table|column|grain) (have|verb)? avg",
)
def _average_per(context: Context, m: Match) -> list[Item] | None:
    """Revenue per customer, on average. The average salary per department is a grouping."""
    thing, unit, schema = m["thing"], m["unit"], context.schema
    rest = [*m.all("conds"), *m.all("between")]
    if thing.kind == "column" and unit.kind == "table" and unit.ref.table in thing.tables:
        return [Item("avg"), thing, *rest]
    top = thing.measure
    if (
        top is None
        and schema.is_additive(thing.ref)
        and schema.times.has(thing.tables[0])
        and unit.kind != "column"
    ):
        top = Aggregate("sum", thing.ref)
    if top is None:
        return None
    grain: Any = unit.arg()
    each = Ref(grain=grain) if unit.kind == "grain" else context.things(unit) or unit.ref
    return [measured(m, average_per(schema, top, each), thing, "said"), *rest]


@rule(RULES, "word=(sum|avg) of? conds=((cond|period)*) poss? thing=(column|measure)")
def _sum_or_average(context: Context, m: Match) -> list[Item] | None:
    word, thing, rest = m["word"], m["thing"], m.all("conds")
    if thing.measure is None:
        if not context.is_numeric(thing.ref) or context.is_date(thing.ref):
            return None
        if not context.is_quantity(thing.ref) and not thing.ref.defined:
            raise Refusal(f'"{thing.text}" is a key, and has no total or average.')
        if word.kind == "sum" and context.schema.is_rate(thing.ref):
            raise Ambiguity(f'"{thing.text}" is a rate, so its sum means nothing. Define a metric.')
        return [
            *rest,
            measured(m, Aggregate(_aggregate(word), thing.ref), thing, "said"),
        ]
    if word.kind == "sum":
        return [*rest, m.made("measure", thing).flagged("said")]
    if is_an_average(context.schema, thing.measure):
        return [*rest, thing]
    raise Refusal(
        f'It does not say what "{thing.text}" is averaged over. Add "per month" or "per customer".'
    )


@rule(RULES, "thing=(column|measure) poss? word=(sum|avg)")
def _sum_after(context: Context, m: Match) -> list[Item] | None:
    thing = m["thing"]
    if thing.measure:
        return [thing] if m["word"].kind == "sum" else None
    if not context.is_quantity(thing.ref) or m.precedes("table"):
        return None
    return [measured(m, Aggregate(_aggregate(m["word"]), thing.ref), thing, "said")]


@rule(RULES, "word=(sum|avg|much) of? conds=cond* table=table")
def _total_of_table(context: Context, m: Match) -> list[Item] | None:
    """Total payments are an amount, and total orders are a count."""
    table, word = m["table"], m["word"]
    name = table.ref.table
    amount = context.schema.amount(name)
    if "verb" in table.flags:
        return None
    is_one = word.kind == "avg" and "plural" not in table.flags and not context.chinese
    if (
        is_one
        and not amount
        and context.schema.times.is_event(name)
        and m.precedes("end", "stop", "prep", "period", "by")
    ):
        each = average_per(context.schema, context.worth(name), table.ref)
        return [*m.all("conds"), measured(m, each, table, "said")]
    if word.kind != "sum" or context.schema.words(name)[-1] in word_class("sums"):
        if amount is None or not context.schema.times.is_event(name):
            return None
        measure = Aggregate("avg" if word.kind == "avg" else "sum", amount)
    else:
        measure = Aggregate("count", table.ref)
    context.cost += FITS
    return [measured(m, limited(measure, filters_of(m.all("conds"))), table, "said")]


@rule(RULES, "much thing=(column|measure)")
def _how_much(context: Context, m: Match) -> list[Item]:
    return [m["thing"].flagged("counted")]


@rule(
    RULES, "much between=((table|cond|prep|each|column|have|is|verb|rel)+) thing=(column|measure)"
)
def _how_much_later(context: Context, m: Match) -> list[Item]:
    return [m["thing"].flagged("counted"), Item("prep"), *m.all("between")]


@rule(RULES, "thing=(measure|column) (is|have|verb)? (many|much) (money|unit)?")
def _is_how_much(context: Context, m: Match) -> list[Item] | None:
    thing = m["thing"]
    if not context.chinese or not (thing.measure or context.is_quantity(thing.ref)):
        return None
    # 库存有多少件 asks for a total.
    summed = m.has("many") and m.has("have") and context.schema.is_additive(thing.ref)
    return [thing.flagged("counted") if summed else thing]


@rule(RULES, "first=measure second=measure")
def _said_twice(context: Context, m: Match) -> list[Item] | None:
    return [m["first"]] if m["first"].measure == m["second"].measure else None


@rule(RULES, "word=(no|have) some? thing=measure")
def _with_any(context: Context, m: Match) -> list[Item] | None:
    """Products with no sales have no row that sales are taken over."""
    measure = m["thing"].measure
    of_things = m.follows("measure") and counted_by(context.schema, m.before[-1].measure)
    is_counted = m["thing"].text.lower().startswith(("number of", "count of"))
    counted = (of_things and not is_counted) or (context.chinese and m.precedes("poss"))
    if (
        measure is None
        or not isinstance(measure, Metric)
        or not (m.has("no") or counted)
        or m.precedes("cmp", "between", "of", "number")
    ):
        return None
    home = home_of(context.schema, measure)
    rows = m["thing"].but(kind="table", measure=None, namesake=measure, ref=Ref(table=home))
    return [m["word"], rows.flagged("verb")]
