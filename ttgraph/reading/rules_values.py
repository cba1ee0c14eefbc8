"""Rules that make conditions of stored values, text and dates."""

from typing import Any

from ttgraph.language import stem
from ttgraph.plans.plan import Filter, Measure
from ttgraph.reading.context import Context, cond
from ttgraph.reading.items import Item, Match, Rule, rule
from ttgraph.reading.rules_nouns import FITS
from ttgraph.semantics import Ref, Ungrammatical

RULES: list[Rule] = []
_LINK = "(is|of|prep|have|that|named|poss|comma)*"


def tested(m: Match, noun: Item, test: Filter) -> list[Item]:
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
    return tested(m, column, Filter(on=column.ref, op=op, values=(text,), negated=m.has("not")))


@rule(RULES, "(both|either)? first=value (or|and|comma|with)+ (prep|by)? second=value")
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
    test = Filter(on=value.ref, values=value.values, negated=m.has("not"))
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
    named = (Filter(on=value.ref, values=value.values),)
    boss = Measure(
        aggregate="max", of=Ref(table=table, column=edges[0].references[0]), filters=named
    )
    return [
        cond(
            m.made("cond", value),
            Filter(on=Ref(table=table, column=edges[0].columns[0]), values=(boss,)),
        )
    ]


@rule(RULES, "first=column is? not? later=later its? second=column")
def _two_dates(context: Context, m: Match) -> list[Item] | None:
    first, second = m["first"], m["second"]
    if not (context.is_date(first.ref) and context.is_date(second.ref)):
        return None
    # By the day: noon on the due date is not after it.
    op: Any = m["later"].arg()
    test = Filter(
        on=first.ref.but(grain="day"),
        op=op,
        values=(second.ref.but(grain="day"),),
        negated=m.has("not"),
    )
    return tested(m, first, test)


@rule(RULES, "value=value besides poss? column=column")
def _others(context: Context, m: Match) -> list[Item] | None:
    return list(m.items[:2]) if context.same(m["column"].ref, m["value"].ref) else None


@rule(RULES, "word=not value=value")
def _non(context: Context, m: Match) -> list[Item] | None:
    value = m["value"]
    test = Filter(on=value.ref, values=value.values, negated=True)
    return [cond(m.made("cond", value), test)] if m["word"].text.lower() in ("non", "非") else None


@rule(RULES, "(table|is|that) value=value prep? period")
def _happened_then(context: Context, m: Match) -> None:
    """Orders shipped in May go by their ship date, whatever their status says."""
    word, table, schema = m["value"].text.lower(), m["value"].tables[0], context.schema
    named = {stem(each) for date in schema.times.dates(table) for each in schema.words(table, date)}
    if word.endswith("ed") and stem(word) in named:
        raise Ungrammatical(f'"{m["value"].text}" names a date here.')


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
    return [cond(m.made("cond", value), Filter(on=value.ref, values=value.values))]


@rule(RULES, "column=column is? not? missing", "(no|missing) some? column=column")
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
    test = Filter(on=column.ref, values=(truth[0],), negated=m.has("not", "no"))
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
        return tested(
            m, column, Filter(on=column.ref, op="during", values=period.spans[:1], negated=True)
        )
    return [
        *tested(m, column, Filter())[:-1],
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
