"""Rules that make conditions of stored values, text and dates."""

from typing import Any

from ttgraph.plans import (
    Aggregate,
    Compare,
    Condition,
    Cycle,
    In,
    InPeriod,
    IsNull,
    Matches,
    Not,
    Or,
    Overall,
    Span,
    Where,
)
from ttgraph.reading.conditions import negated
from ttgraph.reading.grammar.context import Context, cond
from ttgraph.reading.grammar.rules_nouns import FITS
from ttgraph.reading.linking.items import Item, Match, Rule, rule
from ttgraph.reading.linking.lexicon import root
from ttgraph.semantics import Ref, Ungrammatical

RULES: list[Rule] = []
_LINK = "(is|of|prep|have|that|named|poss|comma)*"


def tested(m: Match, noun: Item, test: Condition) -> list[Item]:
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
    RULES,
    "column=column (is|that|have)* not? how=(contains|starts|ends)"
    " letters? text=(text|value|number) letters?",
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
    return tested(m, column, negated(Matches(column.ref, op, text), m.has("not")))


@rule(RULES, "(both|either)? first=value ((or|and|comma|with)+ (prep|by)?)? second=value")
def _several(context: Context, m: Match) -> list[Item] | None:
    first, second = m["first"], m["second"]
    if len(m.items) == 2 and not context.chinese:
        return None
    if first.ref != second.ref or "both" in first.flags:
        return None
    context.cost -= FITS
    if m.has("both"):
        return [first.flagged("both"), Item("and"), second.flagged("both")]
    joined = m.made("value", first, values=first.values + second.values)
    return [joined.flagged("several", "or" if m.has("or") else "and")]


@rule(
    RULES,
    f"column=column {_LINK} not? (is|prep)? value=value",
    "value=value (is|poss|prep)? its? column=column",
)
def _column_is(context: Context, m: Match) -> list[Item] | None:
    column, value = m["column"], m["value"]
    edge = context.schema.joins.key(column.ref.table, column.ref.column)
    named = not column.ref.column and column.ref.table == value.ref.table != ""
    if not (context.same(column.ref, value.ref) or named or (edge and edge.parent in value.tables)):
        return None
    if (m.items[0] is column and m.follows("by", "each", "per")) or (
        edge and edge.parent == edge.child
    ):
        return None
    context.cost -= FITS
    test = negated(In(value.ref, value.values), m.has("not"))
    return tested(m, value.but(owner=column.owner), test)


@rule(RULES, "table=table (named|is|comma|of)? value=value", "value=value table=table")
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


@rule(RULES, "table=table (prep|of|rel|that|is)+ value=value", "value=value poss table=table")
def _table_in(context: Context, m: Match) -> None:
    if m["table"].ref.table in m["value"].tables:
        context.cost -= FITS


@rule(RULES, "word=(boss|column) (is|prep)? value=value")
def _reports_to(context: Context, m: Match) -> list[Item] | None:
    """Follows a table's one key to itself."""
    value, schema = m["value"], context.schema
    table = value.tables[0]
    edges = [edge for edge in schema.joins.edges if edge.child == edge.parent == table]
    if (
        len(edges) != 1
        or len(value.values) > 1
        or value.ref.column not in ("", *schema.label(table))
    ):
        return None
    if m["word"].kind == "column" and m["word"].ref.column != edges[0].columns[0]:
        return None
    key, theirs = (
        Ref(table=table, column=side[0]) for side in (edges[0].references, edges[0].columns)
    )
    boss = Overall(Where(Aggregate("max", key), (In(value.ref, value.values),)))
    return [cond(m.made("cond", value), Compare(theirs, "=", boss))]


@rule(RULES, "first=column is? not? later=later its? second=column")
def _two_dates(context: Context, m: Match) -> list[Item] | None:
    first, second = m["first"], m["second"]
    if not (context.is_date(first.ref) and context.is_date(second.ref)):
        return None
    # By the day: noon on the due date is not after it.
    op: Any = m["later"].arg()
    test = Compare(first.ref.but(grain="day"), op, second.ref.but(grain="day"))
    return tested(m, first, negated(test, m.has("not")))


@rule(RULES, "value=value besides poss? column=column")
def _others(context: Context, m: Match) -> list[Item] | None:
    return list(m.items[:2]) if context.same(m["column"].ref, m["value"].ref) else None


@rule(RULES, "word=not value=value")
def _non(context: Context, m: Match) -> list[Item] | None:
    value = m["value"]
    test = Not(In(value.ref, value.values))
    return [cond(m.made("cond", value), test)] if m["word"].text.lower() in ("non", "非") else None


@rule(RULES, "(is|that)* word=overdue")
def _overdue(context: Context, m: Match) -> list[Item] | None:
    """Of rows that are picked as unpaid or open, those whose due date has gone by."""
    schema = context.schema
    dates = [
        Ref(table=table.name, column=date)
        for table in schema.catalog.tables
        for date in schema.times.dates(table.name)
        if "due" in schema.words(table.name, date)
    ]
    is_open = context.voice == "reply" or any(item.kind in ("value", "cond") for item in m.before)
    if len(dates) != 1 or context.occasion.period or not is_open:
        return None
    test = InPeriod(dates[0], (Span("today", bound="before"),))
    return [m.made("cond", filter=test, tables=(dates[0].table,))]


@rule(RULES, "(table|measure|is|that) value=value", "value=value poss? (table|measure)")
def _happened_then(context: Context, m: Match) -> None:
    """Orders shipped in May go by their ship date, whatever their status says."""
    value, schema = m["value"], context.schema
    word, table = value.text.lower().split()[0], value.tables[0]
    named = {root(each) for date in schema.times.dates(table) for each in schema.words(table, date)}
    timed = context.occasion.period or any(item.kind == "period" for item in m.after[:2])
    is_a_rate = any(i.kind in ("share", "rate", "makes_up") for i in (*m.before, *m.after))
    if context.chinese:
        is_a_deed = not word.startswith("已") and not named.isdisjoint(
            map(root, schema.split(word))
        )
    else:
        is_a_deed = m.items[0] is not value and word.endswith("ed") and root(word) in named
    if timed and is_a_deed and not is_a_rate:
        raise Ungrammatical(f'"{value.text}" names a date here.')


@rule(RULES, "value word=column")
def _rate_of_a_value(context: Context, m: Match) -> None:
    """The cancellation rate is a share, whatever rates the tables hold."""
    word, value = m["word"], m.items[0]
    if word.text.lower() == "rate" and "status" in value.ref.column.lower():
        raise Ungrammatical(f'"{value.text} rate" is not a column.')


@rule(RULES, "named? value=value")
def _value(context: Context, m: Match) -> list[Item]:
    value = m["value"]
    if value.text.isdigit() and m.precedes("table"):
        raise Ungrammatical(f'It is not clear what "{value.text}" is the number of.')
    return [cond(m.made("cond", value), In(value.ref, value.values))]


@rule(RULES, "share of? (table|measure) word=by column=column")
def _by_those_who_are(context: Context, m: Match) -> list[Item] | None:
    """The share of bookings by members is theirs, and makes no rows."""
    if "plural" not in m["column"].flags or not context.truth(m["column"].ref):
        return None
    return [item.but(kind="prep") if item is m["word"] else item for item in m.items]


@rule(RULES, "word=not have column=column")
def _has_no(context: Context, m: Match) -> list[Item] | None:
    is_any = "indefinite" in m["column"].flags and m.precedes("end", "stop")
    return [m["word"].but(kind="no"), m["column"]] if is_any else None


@rule(RULES, "column=column is? not? missing", "(no|missing) some? column=column")
def _missing(context: Context, m: Match) -> list[Item] | None:
    column = m["column"]
    context.cost += FITS * ("things" in column.flags)
    if m.has("no") and (
        context.truth(column.ref)
        or m.precedes("cmp", "cond", "number", "rel", "have")
        or any(item.kind == "cond" for item in m.after[:2])
    ):
        return None
    test = negated(IsNull(column.ref), m.has("not"))
    if m.has("no") and context.is_quantity(column.ref):
        test = Or((test, In(column.ref, (0,))))
    return tested(m, column, test)


@rule(RULES, "(not|no)? column=column")
def _yes_or_no(context: Context, m: Match) -> list[Item] | None:
    column = m["column"]
    truth = context.truth(column.ref)
    listed = m.follows("by", "each", "per", "sort", "avg") or m.precedes(
        "of", "number", "cmp", "and", "comma"
    )
    if truth is None or (listed and not m.follows("is")):
        return None
    test = negated(In(column.ref, truth[:1]), m.has("not", "no"))
    return tested(m, column, test)


@rule(
    RULES,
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
        return tested(m, column, negated(InPeriod(column.ref, period.spans[:1])))
    return [
        *tested(m, column, IsNull(column.ref))[:-1],
        m.made("period", period, ref=column.ref, tables=column.tables),
    ]


@rule(RULES, "(prep|of)? grain period=period", "period=period grain")
def _the_year(context: Context, m: Match) -> list[Item] | None:
    if m.items[0].kind == "grain" and m.follows("by", "each", "per", "which", "max", "min", "top"):
        return None
    grain = next(item for item in m.items if item.kind == "grain")
    return (
        [m["period"]] if grain.arg() == m["period"].spans[0].grain and not context.chinese else None
    )


@rule(RULES, "prep? days ((or|and|comma)+ days)*")
def _days_of_the_week(context: Context, m: Match) -> list[Item] | None:
    said = tuple(item.arg() for item in m.items if item.kind == "days")
    if said in (("weekend",), ("weekdays",)):
        weekend = In(Cycle("weekday"), ("Saturday", "Sunday"))
        return [m.made("cond", filter=negated(weekend, said != ("weekend",)))]
    # "On Friday" may be the last one, but "on a Friday" and "on Fridays" are all of them.
    first = next(item for item in m.items if item.kind == "days")
    if not first.flags & {"plural", "indefinite"} or not all(map(str.istitle, said)):
        return None
    return [m.made("cond", filter=In(Cycle("weekday"), said))]
