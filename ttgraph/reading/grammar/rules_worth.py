"""Rules for words of worth and spending, which name an amount and no column."""

from typing import Any

from ttgraph.plans import Aggregate, Metric, Rollup, home_of, unit_of, unit_size
from ttgraph.reading.grammar.context import NOUNS, Context
from ttgraph.reading.grammar.rules_words import is_vague
from ttgraph.reading.linking.items import Item, Match, Rule, rule
from ttgraph.reading.linking.lexicon import root
from ttgraph.reading.measures import are_events, counted_by, limited, only_those_of
from ttgraph.semantics import Ref, Refusal, word_class

RULES: list[Rule] = []
_VALUE = ("value", "amount", "size", "金额", "总额", "总金额", "价值")


@rule(RULES, "word=(max|min) poss? table=table poss? worth=worth")
def _highest_worth(context: Context, m: Match) -> list[Item]:
    """The largest order value is the value of the largest order."""
    return [m["worth"], Item("of"), m["word"], m["table"]]


@rule(RULES, "table=table poss avg=avg worth=worth", "avg=avg each table=table poss worth=worth")
def _average_worth(context: Context, m: Match) -> list[Item]:
    return [m["avg"], m["table"], m["worth"]]


@rule(RULES, "(have|is)? worth of? limit=(cmp|between)")
def _worth_more(context: Context, m: Match) -> list[Item] | None:
    return None if m.follows("measure", "column") else [m["limit"].flagged("money")]


@rule(RULES, "column=opposite")
def _opposite(context: Context, m: Match) -> list[Item] | None:
    column = m["column"].but(kind="column")
    fits = context.truth(column.ref) or ("verb" in column.flags and context.is_date(column.ref))
    return [Item("not"), column] if fits else None


@rule(RULES, "sum? word=(worth|column) of conds=((value|cond|period|poss)*) rows=(table|measure)")
def _worth_of_events(context: Context, m: Match) -> list[Item] | None:
    """The value of cancelled orders is not their number."""
    word, schema, things = m["word"], context.schema, context.things(m["rows"])
    if word.text.lower() not in (*_VALUE, "worth") or not things:
        return None
    if word.kind == "column" and not (m["rows"].measure and context.is_quantity(word.ref)):
        return None
    if not are_events(schema, things) or m.follows("avg", "median", "max", "min"):
        return None
    worth = Aggregate("sum", word.ref) if word.kind == "column" else context.worth(things.table)
    those = only_those_of(schema, m["rows"].measure)
    if those and isinstance(worth, Metric) and schema.definitions.metrics[worth.name].where:
        raise Refusal(f'{worth.name} has rules of its own. Define the value of "{m["rows"].text}".')
    made = m.made("measure", measure=limited(worth, those), tables=(home_of(schema, worth),))
    conds = [item for item in m.all("conds") if item.kind != "poss"]
    return [made.flagged("said"), Item("prep"), *conds] if conds else [made]


@rule(RULES, "word=(max|min) rows=measure")
def _the_largest_one(context: Context, m: Match) -> list[Item] | None:
    """With trades counted by a metric, the largest trade is the most that one was worth."""
    rows, things = m["rows"], context.things(m["rows"])
    is_one = (
        "plural" not in rows.flags
        and not m["word"].arg()
        and m.precedes("end", "stop", "prep", "period")
    )
    if context.chinese or not is_one or not things or not are_events(context.schema, things):
        return None
    if rows.text.lower().endswith(("count", "volume", "number")) or not m.follows(
        "start", "is", "ask"
    ):
        return None
    worth = limited(context.worth(things.table), only_those_of(context.schema, rows.measure))
    function: Any = m["word"].kind
    return [m.made("measure", measure=Rollup(function, worth, (things,)), tables=rows.tables)]


@rule(RULES, "thing=(column|measure) worth", "worth of thing=(column|measure)")
def _worth(context: Context, m: Match) -> list[Item] | None:
    """A freight charge is freight, but the order value is not the number of orders."""
    thing = m["thing"]
    if things := counted_by(context.schema, thing.measure):
        return [context.as_noun(thing, things), m.items[-1]] if m.items[0] is thing else None
    is_a_price = any(item.kind == "worth" and item.arg() for item in m.items)
    names = set(context.schema.split(thing.text))
    if is_a_price and names <= word_class("amount") | word_class("takings"):
        return None  # The total cost is not the total, and the sales fee is not the sales.
    return [thing] if thing.measure or context.schema.in_class(thing.ref, "money") else None


@rule(RULES, "word=worth of (max|min) table")
def _worth_of_a_row(context: Context, m: Match) -> list[Item] | None:
    if m["word"].text.lower() not in _VALUE:
        return None
    measure = context.worth(m.items[-1].ref.table)
    return [m["word"].but(kind="measure", measure=measure, tables=m.items[-1].tables), *m.items[1:]]


@rule(RULES, "avg=avg? table=table word=worth")
def _worth_of_rows(context: Context, m: Match) -> list[Item] | None:
    """The average order value, where only the order's lines have amounts."""
    table = m["table"].ref.table
    if (
        m.follows("median", "percentile")
        or m["word"].text.lower()
        not in (
            "value",
            "amount",
            "金额",
        )
        or not context.schema.times.is_event(table)
    ):
        return None
    measure = context.worth(table)
    made = m.made(
        "measure", measure=measure, tables=(home_of(context.schema, measure),), owner=table
    )
    if isinstance(measure, Aggregate):
        return [*m.all("avg"), made.but(kind="column", measure=None, ref=measure.of)]
    return [m["avg"], made, Item("per"), m["table"]] if m.has("avg") else [made]


@rule(RULES, "word=spend")
def _spend(context: Context, m: Match) -> list[Item] | None:
    """What customers spend is what the business takes. Spend on marketing is an expense."""
    schema = context.schema
    tables = [table for item in (*m.before, *m.after) for table in item.tables]
    if any(word_class("payers") & set(schema.words(table)) for table in (*tables, *context.near)):
        return [context.as_takings(m.made("measure"))]
    costs = [
        t.name for t in schema.catalog.tables if word_class("costs") & set(schema.words(t.name))
    ]
    amount = schema.amount(costs[0]) if len(costs) == 1 else None
    if amount is None or not all(context.above(table, costs[0]) for table in tables):
        return None
    return [m.made("measure", measure=Aggregate("sum", amount), tables=(costs[0],))]


@rule(RULES, "column=column word=piece")
def _so_much_time(context: Context, m: Match) -> list[Item] | None:
    """The handling time is `handling_minutes`."""
    size = unit_size(unit_of(context.schema, m["column"].ref))
    return (
        [m["column"]] if size and size[0] == "time" and m["word"].text.lower() == "time" else None
    )


@rule(RULES, "noun=(table|measure) (is|that)* word=verb")
def _when_made(context: Context, m: Match) -> list[Item] | None:
    """Bookings made go by the date of booking, though bookings go by that of the stay."""
    schema, things = context.schema, context.things(m["noun"])
    if not things or not things.table or m["word"].text.lower() not in ("made", "placed", "taken"):
        return None
    table = things.table
    own = {root(word) for word in schema.words(table)}
    dates = [d for d in schema.times.dates(table) if own & set(map(root, schema.words(table, d)))]
    entry = schema.definitions.tables.get(table)
    if len(dates) != 1 or not entry or entry.time in (None, (table, dates[0])):
        return None
    date = m["word"].but(kind="column", ref=Ref(table=table, column=dates[0]), tables=(table,))
    return [m["noun"], date.flagged("verb")]


@rule(RULES, "thing=measure word=verb")
def _coming_in(context: Context, m: Match) -> None:
    """Orders are received, but units that are received are not units sold."""
    if m["word"].text.lower().startswith("receiv") and m["thing"].measure == context.units():
        raise Refusal(f"Nothing says how many {m['thing'].text} were received.")


@rule(RULES, "word=mean")
def _mean(context: Context, m: Match) -> list[Item]:
    return [m["word"].but(kind="avg", args=()), m["word"].but(kind="every")]


@rule(RULES, "noun=table? word=apiece thing=measure")
def _apiece(context: Context, m: Match) -> list[Item] | None:
    """单均 is for each of the measure's own events, and 教练人均 for each coach."""
    noun, table = m.get("noun"), m["thing"].tables[0]
    date = context.schema.times.of(table) if m["word"].arg() == "event" and not noun else None
    noun = Item("table", ref=Ref(table=date[0]), tables=date[:1]) if date else noun
    return [Item("avg"), m["thing"], Item("per"), noun] if noun else None


@rule(RULES, "word=avg comma", "word=much soft? of", "word=much soft")
def _lead_in(context: Context, m: Match) -> list[Item] | None:
    if m.has("of") and any(item.kind == "share" for item in m.after):
        return []
    return None if m.has("avg") and not m.follows("start") else [m["word"]]


@rule(RULES, "verb=takings word=(max|min) money=soft?")
def _the_most_money(context: Context, m: Match) -> list[Item] | None:
    """To sell or to make the most may be a matter of units, and to earn the most is not."""
    money = m.get("money")
    if money and money.text.lower() != "money":
        return None
    if not money and (is_vague(m["verb"]) or m.precedes(*NOUNS, "measure", "value", "cond")):
        return None
    made = context.as_takings(m.items[-1])
    return [m["verb"].but(kind="verb"), m["word"], made]
