"""Rules that make conditions of values, numbers, text and dates."""

from typing import Any

from ttgraph.sql.planner.context import NOUNS, Context, cond, tables_named
from ttgraph.sql.planner.items import Item, Match, Rule, rule
from ttgraph.sql.planner.plan import Filter, Measure, Ref
from ttgraph.sql.planner.refusal import Ambiguity, Refusal
from ttgraph.sql.planner.rules_nouns import FITS
from ttgraph.sql.planner.terms import unit_of

VALUES: list[Rule] = []
"""These come before measures are read."""
NUMBERS: list[Rule] = []
"""These come after, since a measure may be what is compared."""
_LINK = "(is|of|prep|have|that|named|poss|comma)*"


def _tested(m: Match, noun: Item, test: Filter) -> list[Item]:
    """The condition, after the table that was named with its column."""
    made = cond(m.made("cond", noun), test)
    if not noun.owner or "verb" in noun.flags:
        return [made]
    return [
        Item(
            "table",
            noun.start,
            noun.start,
            ref=Ref(table=noun.owner),
            tables=(noun.owner,),
            flags=frozenset({"owner"}),
        ),
        made,
    ]


@rule(
    VALUES,
    "column=column (is|that|have)* not? how=(contains|starts|ends) letters? text=(text|value|number) letters?",
    "column=column prep? by? text=(text|value) how=(starts|ends)",
    "column=column (that|is)* not? have how=letters text=(text|value)",
    "text=(text|value) how=prep its column=column",
)
def _pattern(context: Context, m: Match) -> list[Item] | None:
    column, how = m["column"], m["how"].kind
    if context.schema.is_number(column.ref) or context.is_date(column.ref):
        return None
    text = m["text"].text.strip("\"'“”‘’「」《》")
    context.cost -= m["text"].cost + FITS
    op: Any = how if how in ("starts", "ends") else "contains"
    return _tested(m, column, Filter(on=column.ref, op=op, values=(text,), negated=m.has("not")))


@rule(VALUES, "(both|either)? first=value (or|and|comma|with)+ (prep|by)? second=value")
def _several(context: Context, m: Match) -> list[Item] | None:
    first, second = m["first"], m["second"]
    if first.ref != second.ref or "both" in first.flags:
        return None
    context.cost -= FITS
    if m.has("both"):
        return [first.flagged("both"), Item("and"), second.flagged("both")]
    joined = m.made("value", first, values=first.values + second.values)
    return [joined.flagged("several", "or" if m.has("or") else "and")]


@rule(
    VALUES,
    f"column=column {_LINK} not? (is|prep)? value=value",
    "value=value (is|poss|prep)? its? column=column",
)
def _column_is(context: Context, m: Match) -> list[Item] | None:
    column, value = m["column"], m["value"]
    edge = context.schema.joins.key(column.ref.table, column.ref.column)
    named = not column.ref.column and column.ref.table == value.ref.table != ""
    if not (context.same(column.ref, value.ref) or named or (edge and edge.parent in value.tables)):
        return None
    if m.items[0] is column and m.follows("by", "each", "per"):
        return None
    context.cost -= FITS
    test = Filter(on=value.ref, values=value.values, negated=m.has("not"))
    return _tested(m, value.but(owner=column.owner), test)


@rule(VALUES, "table=table (named|is|comma|of)? value=value", "value=value table=table")
def _table_named(context: Context, m: Match) -> list[Item] | None:
    table, value = m["table"], m["value"]
    if table.ref.table not in value.tables or "verb" in table.flags:
        return None
    context.cost -= FITS + max(value.cost, 0)
    column = context.schema.plain(value.ref)
    is_name = column is None or column[1] in context.schema.label(column[0])
    if not is_name or "plural" in table.flags or m.follows("count", "many"):
        return None
    return [m.made("value", value).flagged("named")]


@rule(VALUES, "table=table (prep|of|rel|that|is)+ value=value", "value=value poss table=table")
def _table_in(context: Context, m: Match) -> None:
    if m["table"].ref.table in m["value"].tables:
        context.cost -= FITS


@rule(VALUES, "value=value besides poss? column=column")
def _others(context: Context, m: Match) -> list[Item] | None:
    return m.items[:2] if context.same(m["column"].ref, m["value"].ref) else None


@rule(VALUES, "named? value=value")
def _value(context: Context, m: Match) -> list[Item]:
    value = m["value"]
    return [cond(m.made("cond", value), Filter(on=value.ref, values=value.values))]


@rule(VALUES, "column=column is? not? missing", "(no|missing) some? column=column")
def _missing(context: Context, m: Match) -> list[Item] | None:
    column = m["column"]
    if m.has("no") and (
        context.truth(column.ref)
        or m.precedes("cmp", "cond", "number", "rel", "have")
        or any(item.kind == "cond" for item in m.after[:2])
    ):
        return None
    test = Filter(on=column.ref, op="null", negated=m.has("not"))
    if m.has("no") and context.is_quantity(column.ref):
        test = Filter(op="any", where=(test, Filter(on=column.ref, values=(0,))))
    return _tested(m, column, test)


@rule(VALUES, "(not|no)? column=column")
def _yes_or_no(context: Context, m: Match) -> list[Item] | None:
    column = m["column"]
    truth = context.truth(column.ref)
    listed = m.follows("by", "each", "per", "sort", "avg") or m.precedes(
        "of", "number", "cmp", "and", "comma"
    )
    if truth is None or (listed and not m.follows("is")):
        return None
    test = Filter(on=column.ref, values=(truth[0],), negated=m.has("not", "no"))
    return _tested(m, column, test)


@rule(
    VALUES,
    "column=column (is|prep|of|that|grain)* not? prep? period=period",
    "period=period poss? column=column",
)
def _dated(context: Context, m: Match) -> list[Item] | None:
    column, period = m["column"], m["period"]
    if not context.is_date(column.ref) or (m.follows("by", "each", "per") and m.items[0] is column):
        return None
    if m.items[0] is period and not context.chinese and "verb" not in column.flags:
        return None
    context.cost -= FITS
    if m.has("not"):
        return _tested(
            m, column, Filter(on=column.ref, op="during", values=period.spans[:1], negated=True)
        )
    return [
        *_tested(m, column, Filter())[:-1],
        m.made("period", period, ref=column.ref, tables=column.tables),
    ]


@rule(VALUES, "(prep|of)? grain period=period", "period=period grain")
def _the_year(context: Context, m: Match) -> list[Item] | None:
    if m.items[0].kind == "grain" and m.follows("by", "each", "per", "which", "max", "min", "top"):
        return None
    grain = next(item for item in m.items if item.kind == "grain")
    return (
        [m["period"]] if grain.arg() == m["period"].spans[0].grain and not context.chinese else None
    )


@rule(NUMBERS, "(between|prep) low=number (and|prep) high=number", "low=number prep high=number")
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


@rule(NUMBERS, "cmp=cmp number=number", "number=number cmp=after")
def _bound(context: Context, m: Match) -> list[Item]:
    number = m["number"]
    return [m.made("bound", number, args=(m["cmp"].arg(), m["cmp"].arg(1), number.arg()))]


@rule(NUMBERS, "number=number noun=(table|column) cmp=after")
def _bound_around(context: Context, m: Match) -> list[Item]:
    return [m["number"].but(kind="bound", args=(m["cmp"].arg(), "", "")), m["noun"]]


@rule(NUMBERS, "first=number (or|comma)+ second=number")
def _numbers(context: Context, m: Match) -> list[Item]:
    return [m.made("number", m["first"], values=m["first"].values + m["second"].values)]


def _compare(context: Context, ref: Ref, bound: Item, *, negated: bool = False) -> Filter:
    op: Any = bound.arg() if bound.kind == "bound" else "="
    unit = bound.arg(2) if bound.kind == "bound" else bound.arg()
    values = bound.values
    if unit and unit != "aged" and unit != unit_of(context.schema, ref):
        ref = ref.but(unit=unit)
    column = context.schema.plain(ref)
    if "percent" in bound.flags and not (column and "percent" in context.schema.words(*column)):
        raise Ambiguity(
            f"It is not known whether {ref.column} is stored from 0 to 1 or to 100. Leave out the %."
        )
    if op == "=" and not context.schema.is_number(ref):
        values = tuple(map(str, values))
    return Filter(on=ref, op=op, values=values, negated=negated)


@rule(
    NUMBERS,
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
    return _tested(m, column, _compare(context, column.ref, bound, negated=m.has("not")))


@rule(NUMBERS, "column=column (is|that|of)* not? cmp=cmp other=(avg|measure|column)")
def _against_another(context: Context, m: Match) -> list[Item] | None:
    column, other = m["column"], m["other"]
    if other.ref == column.ref or (
        other.kind == "column"
        and not (context.is_numeric(other.ref) and m.precedes("end", "stop", "prep", "poss"))
    ):
        return None
    value = (
        Measure(aggregate="avg", of=column.ref)
        if other.kind == "avg"
        else other.measure or other.ref
    )
    if isinstance(value, Measure) and (
        value.aggregate != "avg" or m.precedes("prep", "of", "each", "per", "cond")
    ):
        whole = len(m.after) > 1 and m.after[1].ref.table in column.tables and len(m.after) < 4
        if value.aggregate != "avg" or not whole or any(item.kind == "cond" for item in m.after):
            return None
    op: Any = m["cmp"].arg()
    return _tested(m, column, Filter(on=column.ref, op=op, values=(value,), negated=m.has("not")))


@rule(NUMBERS, "cmp=cmp avg=(avg|measure) column=column?")
def _above_average(context: Context, m: Match) -> list[Item] | None:
    measure = m["avg"].measure
    if m["cmp"].arg(1) and not measure:
        measure = Measure(
            aggregate="avg", of=context.concept(m["cmp"].arg(1), tables_named(m.before[::-1]))[0]
        )
    if (
        not measure
        or measure.aggregate != "avg"
        or not m.precedes("end", "stop")
        or m.follows("measure")
    ):
        return None
    op: Any = m["cmp"].arg()
    return [
        m.made(
            "cond",
            filter=Filter(on=measure.of, op=op, values=(measure,)),
            tables=context.schema.tables_of(measure.of),
        )
    ]


@rule(
    NUMBERS,
    "measure=measure (is|of|that|prep|verb)* not? bound=bound",
    "bound=bound (prep|of)? measure=measure",
)
def _measure_compared(context: Context, m: Match) -> list[Item] | None:
    measure, bound = m["measure"].measure, m["bound"]
    if measure is None or bound.arg(1) or bound.arg(2):
        return None
    if bound.arg() == "between" and all(1900 < value < 2100 for value in bound.values):
        context.cost += 4 * FITS
    if (m.items[0] is m["measure"] and m.has("verb")) or (
        m.precedes("table") and m.items[0] is m["measure"] and not context.chinese
    ):
        return None
    alone = not any(item.kind in NOUNS or item.measure for item in (*m.before, *m.after))
    if measure.aggregate == "count" and ("money" in bound.flags or (alone and not context.partial)):
        return None
    op: Any = bound.arg()
    test = Filter(op=op, values=bound.values, measure=measure, negated=m.has("not"))
    return [m.made("having", m["measure"], filter=test)]


@rule(
    NUMBERS,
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
    measure = Measure(aggregate="count" if counted else "distinct", of=noun.ref, filters=filters)
    op: Any = bound.arg() if bound.kind == "bound" else "="
    return [
        m.made(
            "having",
            noun,
            filter=Filter(op=op, values=bound.values, measure=measure),
            measure=measure,
        )
    ]


@rule(NUMBERS, "not? bound=(bound|number)")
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
        and previous.filter.on.column
    ):
        ref = previous.filter.on
    elif (
        (
            "money" in bound.flags
            or (
                bound.kind == "bound"
                and previous
                and (previous.measure or previous.kind == "table")
                and context.schema.times.is_event(tables[0])
            )
        )
        and tables
        and (amount := context.schema.amount(tables[0]))
    ):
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
            filter=_compare(context, ref, bound, negated=m.has("not")),
            tables=context.schema.tables_of(ref),
        )
    ]
