"""Rules that make measures: aggregates, counts and averages per something."""

from typing import Any

from ttgraph.sql.planner.context import NOUNS, Context, tables_named
from ttgraph.sql.planner.items import Item, Match, Rule, rule
from ttgraph.sql.planner.names import pieces, singular, word_class
from ttgraph.sql.planner.plan import Filter, Measure, Ref
from ttgraph.sql.planner.refusal import Ambiguity, Refusal
from ttgraph.sql.planner.rules_nouns import FITS

RULES: list[Rule] = []
_AGGREGATES = "(sum|avg|max|min)"


def measured(m: Match, measure: Measure, like: Item, *flags: str) -> Item:
    return m.made("measure", measure=measure, tables=like.tables, owner=like.owner).flagged(*flags)


def filters_of(items: list[Item]) -> tuple[Filter, ...]:
    return tuple(item.filter for item in items if item.filter)


@rule(RULES, "(and|with|comma)+ (ask|much) each (verb|takings|measure|table) prep?")
def _what_each_made(context: Context, m: Match) -> list[Item] | None:
    """The measure of a ranking is shown anyway."""
    return [] if any(item.kind in ("max", "top") for item in m.before) else None


@rule(RULES, "(and|with|comma)+ many (each (have|verb)?)?")
def _how_many_each(context: Context, m: Match) -> list[Item] | None:
    ranked = any(item.kind in ("max", "min") for item in m.before)
    return [] if ranked and m.precedes("end", "stop") else None


@rule(RULES, "word=many conds=cond* verb=table", "verb=table word=many")
def _how_many_sold(context: Context, m: Match) -> list[Item] | None:
    units = context.units() if "trade" in m["verb"].flags else None
    if (
        units is None
        or (m.precedes(*NOUNS, "measure") and m.items[0] is m["verb"])
        or m["verb"].text.startswith("下")
    ):
        return None
    return [*m.all("conds"), m.made("measure", measure=units, tables=(context.schema.home(units),))]


@rule(
    RULES,
    "much between=((table|cond|prep|each|column|have)*) verb=takings",
    "ask between=cond* verb=takings",
)
def _takings(context: Context, m: Match) -> list[Item]:
    measure = context.takings()
    made = m["verb"].but(kind="measure", measure=measure, tables=(context.schema.home(measure),))
    return [made, Item("prep"), *m.all("between")]


@rule(RULES, "takings (much|many money)")
def _takings_after(context: Context, m: Match) -> list[Item]:
    measure = context.takings()
    return [m.made("measure", measure=measure, tables=(context.schema.home(measure),))]


@rule(RULES, "column=column word=count")
def _number_as_a_noun(context: Context, m: Match) -> list[Item] | None:
    """The phone number of a customer is not a number of customers."""
    if m["word"].text.lower().split()[-1] != "of" or not m["word"].text.lower().startswith(
        "number"
    ):
        return None
    return [m["column"], Item("of")]


@rule(RULES, "sum (count|many)", "sum? count count")
def _total_number(context: Context, m: Match) -> list[Item]:
    return [m.items[-1].flagged("total")]


@rule(
    RULES,
    "word=(count|many) (of|have|is)? distinct? conds=((cond|period|new)*) poss?"
    " noun=(table|column|measure)",
)
def _count(context: Context, m: Match) -> list[Item] | None:
    noun, inner = m["noun"], m.all("conds")
    if context.chinese and m["word"].kind == "count" and m.follows(*NOUNS):
        return None
    others = [item for item in inner if not item.filter]
    counted = _counted(context, m, noun, filters_of(inner))
    different = m.has("distinct") or "distinct" in m["word"].flags
    return [*others, counted.flagged("distinct") if different else counted]


@rule(RULES, "distinct? conds=cond* noun=(table|column|measure) poss? (count|have many|is many)")
def _count_after(context: Context, m: Match) -> list[Item] | None:
    if m.has("many") and (m.precedes(*NOUNS) or m["noun"].kind == "column"):
        return None
    if m["noun"].kind == "measure":
        return [*m.all("conds"), m["noun"]]
    if context.chinese and m["noun"].kind == "table" and not m.has("poss"):
        # 订单数量 is the number of orders, though their lines have a quantity.
        context.cost -= 2.4 * FITS
    return [_counted(context, m, m["noun"], filters_of(m.all("conds")))]


def _counted(context: Context, m: Match, noun: Item, filters: tuple[Filter, ...]) -> Item:
    if noun.ref.since:
        return m.made("column", noun)
    if noun.measure:
        if noun.measure == context.metric_in("takings") and not context.chinese:
            raise Refusal(f'"{noun.text}" is an amount, and cannot be counted.')
        return measured(m, noun.measure.but(filters=filters), noun)
    if noun.kind == "table":
        if noun.via:
            return measured(
                m,
                Measure(aggregate="distinct", of=noun.ref, over=noun.tables[-1], filters=filters),
                noun,
            )
        return measured(m, Measure(aggregate="count", of=noun.ref, filters=filters), noun, "said")
    if context.is_quantity(noun.ref) and not m.has("distinct"):
        # "How many rooms" asks for a column that is itself a count.
        if (not context.chinese and "plural" not in noun.flags) or not (
            context.schema.is_number(noun.ref) or context.schema.in_class(noun.ref, "additive")
        ):
            raise Refusal(f'"{noun.text}" cannot be counted. Ask for its total or its average.')
        name = noun.ref.column or noun.ref.defined
        if not (
            context.chinese
            or context.schema.in_class(noun.ref, "counting")
            or any(singular(piece) != piece for piece in pieces(name))
        ):
            raise Refusal(f'It is not clear whether {name} holds a number of "{noun.text}".')
        return (
            m.made("column", noun).flagged("counted")
            if not filters and "total" not in m.items[0].flags
            else measured(m, Measure(aggregate="sum", of=noun.ref, filters=filters), noun)
        )
    if "verb" in noun.flags or (context.is_date(noun.ref) and not m.has("distinct")):
        raise Refusal(f'"{noun.text}" cannot be counted.')
    return measured(m, Measure(aggregate="distinct", of=noun.ref, filters=filters), noun, "said")


@rule(
    RULES,
    f"first={_AGGREGATES} (comma|and)+ rest=(({_AGGREGATES} (comma|and)*)+) of? column=column",
)
def _several_aggregates(context: Context, m: Match) -> list[Item]:
    words = [item for item in (m["first"], *m.all("rest")) if item.kind not in ("comma", "and")]
    made = []
    for word in words:
        measure = Measure(aggregate=_aggregate(word), of=m["column"].ref)
        made += [measured(m, measure, m["column"], "said"), Item("and")]
    return made[:-1]


def _aggregate(word: Item) -> Any:
    return word.kind


@rule(RULES, "word=(avg|sum) of? first=column (comma|and)+ second=column")
def _one_aggregate_of_several(context: Context, m: Match) -> list[Item] | None:
    if not (context.is_quantity(m["first"].ref) and context.is_quantity(m["second"].ref)):
        return None
    return [m["word"], m["first"], Item("and"), m["word"], m["second"]]


@rule(RULES, "avg=avg rows=table per=per")
def _average_rows(context: Context, m: Match) -> list[Item]:
    rows = m["rows"]
    counted = rows.but(kind="measure", ref=Ref(), measure=Measure(aggregate="count", of=rows.ref))
    return [m["avg"], counted, m["per"]]


@rule(RULES, "conds=cond* table=table word=sum")
def _total_after(context: Context, m: Match) -> list[Item] | None:
    plural = "plural" in m["table"].flags and not m.precedes("column", "measure")
    return [m["word"], *m.all("conds"), m["table"]] if plural else None


@rule(RULES, "avg=avg each unit=(table|column|grain) poss? (verb|have)? thing=(column|measure)")
def _average_of_each(context: Context, m: Match) -> list[Item] | None:
    return [m["avg"], m["thing"], Item("per"), m["unit"]] if context.chinese else None


@rule(RULES, "(each|per) table=table poss? avg=avg thing=(column|measure)")
def _each_rows_average(context: Context, m: Match) -> list[Item] | None:
    if not context.chinese or not (m["thing"].measure or m["table"].ref.table in m["thing"].tables):
        return None
    return [m["avg"], m["thing"], Item("per"), m["table"]]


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
        top = Measure(aggregate="sum", of=thing.ref)
    if top is None:
        return None
    grain: Any = unit.arg()
    of = Ref(grain=grain) if unit.kind == "grain" else unit.ref
    below = Measure(aggregate="distinct", of=of, over=schema.home(top), filters=top.filters)
    if unit.kind == "table" and not context.above(unit.ref.table, below.over):
        raise Refusal(f"One row of {below.over} has many of {unit.ref.table}.")
    return [measured(m, top.but(per=below), thing, "said"), *rest]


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
            measured(m, Measure(aggregate=_aggregate(word), of=thing.ref), thing, "said"),
        ]
    if word.kind == "sum":
        return [*rest, m.made("measure", thing).flagged("said")]
    if (
        thing.measure.aggregate == "metric"
        and "AVG(" in context.schema.formula(thing.measure.of.defined, "metrics").sql
    ):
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
    return [measured(m, Measure(aggregate=_aggregate(m["word"]), of=thing.ref), thing, "said")]


@rule(RULES, "word=(sum|avg|much) of? conds=cond* table=table")
def _total_of_table(context: Context, m: Match) -> list[Item] | None:
    """Total payments are an amount, and total orders are a count."""
    table, word = m["table"], m["word"]
    name = table.ref.table
    amount = context.schema.amount(name)
    if "verb" in table.flags:
        return None
    if word.kind != "sum" or context.schema.words(name)[-1] in word_class("sums"):
        if amount is None or not context.schema.times.is_event(name):
            return None
        measure = Measure(aggregate="avg" if word.kind == "avg" else "sum", of=amount)
    else:
        measure = Measure(aggregate="count", of=table.ref)
    context.cost += FITS
    return [measured(m, measure.but(filters=filters_of(m.all("conds"))), table, "said")]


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
    return (
        [thing] if context.chinese and (thing.measure or context.is_quantity(thing.ref)) else None
    )


@rule(RULES, "first=measure second=measure")
def _said_twice(context: Context, m: Match) -> list[Item] | None:
    return [m["first"]] if m["first"].measure == m["second"].measure else None


@rule(RULES, "word=(count|many)")
def _count_of_nothing(context: Context, m: Match) -> list[Item] | None:
    """In "statuses and their counts" and 各部门人数, the rows of the table in question."""
    tables = tables_named(item for item in (*m.before, *m.after) if item.kind != "measure")
    named = [item.ref.table for item in (*m.before, *m.after) if item.kind == "table"]
    if context.partial or not tables:
        return None
    if "人" in m["word"].text or "head" in m["word"].text.lower():
        people = [
            t.name
            for t in context.schema.catalog.tables
            if word_class("staff") & set(context.schema.words(t.name)[-1:])
        ]
        tables = (
            [
                table
                for table in named
                if context.schema.words(table)[-1] in word_class("people") | word_class("staff")
            ]
            or people
            or tables
        )
    elif (
        named
        and m.before
        and m.follows("comma")
        and m.precedes("end", "stop", "comma")
        and not any(item.kind in ("by", "each", "per") for item in m.before)
    ):
        tables = named
    elif len(set(tables)) > 1 or (
        named and m.before and any(i.kind in ("by", "each", "per") for i in m.before)
    ):
        return None
    if any(
        item.filter
        and (column := context.schema.plain(item.filter.on))
        and column[1] in context.schema.label(tables[0])
        and not item.filter.negated
        and isinstance(item.filter.values[0], str)
        for item in (*m.before, *m.after)
        if item.tables[:1] == (tables[0],) and item.filter and item.filter.values
    ):
        # "How many generators" does not count the one row that names that type.
        return None
    context.cost += FITS
    return [
        m.made(
            "measure",
            measure=Measure(aggregate="count", of=Ref(table=tables[0])),
            tables=(tables[0],),
        )
    ]


@rule(RULES, "word=(no|have) some? thing=measure")
def _with_any(context: Context, m: Match) -> list[Item] | None:
    """Products with no sales have no row that sales are taken over."""
    measure = m["thing"].measure
    counted = m.follows("measure") or (context.chinese and m.precedes("poss"))
    if (
        measure is None
        or measure.aggregate != "metric"
        or not (m.has("no") or counted)
        or m.precedes("cmp", "between", "of", "number")
    ):
        return None
    home = context.schema.home(measure)
    return [
        m["word"],
        m["thing"].but(kind="table", measure=None, ref=Ref(table=home)).flagged("verb"),
    ]
