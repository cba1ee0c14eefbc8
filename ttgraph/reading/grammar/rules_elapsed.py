"""Rules for the time between two dates."""

from typing import Any

from ttgraph.plans import Compare, unit_size
from ttgraph.reading.grammar.context import Context
from ttgraph.reading.linking.items import Item, Match, Rule, rule
from ttgraph.reading.linking.lexicon import root
from ttgraph.semantics import Ref, name_words, word_class

RULES: list[Rule] = []
_MOMENT = "(column|table|measure|value|unknown|trade)"


def _as_a_date(context: Context, item: Item) -> Item:
    """Between two moments, "order" is the order's date, and "shipment" the ship date."""
    schema = context.schema
    if context.is_date(item.ref):
        return item
    said = {root(word) for word in name_words(item.text)}
    dates = [
        (table, date)
        for table in item.tables[:1] or [table.name for table in schema.catalog.tables]
        for date in schema.times.dates(table)
        if said & {root(word) for word in schema.words(table, date)}
    ]
    own = (
        item.kind == "table"
        and schema.times.has(item.ref.table)
        and schema.times.own(item.ref.table)
    )
    found = dates[0] if len(dates) == 1 else own or None
    return item.but(ref=Ref(table=found[0], column=found[1]), tables=found[:1]) if found else item


def _since(start: Ref, end: Ref, unit: str) -> Ref:
    return end.but(since=start, unit="" if unit == "day" else unit)


def _since_its_event(context: Context, date: Item, unit: str) -> Ref | None:
    """The time to a date from its row's own date, if that is another."""
    own = context.is_date(date.ref) and context.schema.times.of(date.tables[0])
    if not own or own == context.schema.plain(date.ref):
        return None
    return _since(Ref(table=own[0], column=own[1]), date.ref, unit)


@rule(RULES, f"(unit|grain) (between|prep) first={_MOMENT} (and|prep) second={_MOMENT}")
def _elapsed(context: Context, m: Match) -> list[Item] | None:
    first, second = (_as_a_date(context, m[name]) for name in ("first", "second"))
    unit = m.items[0].arg()
    if not (context.is_date(first.ref) and context.is_date(second.ref) and unit_size(unit)):
        return None
    if first.ref == second.ref:
        return None
    ref = _since(first.ref, second.ref, unit)
    item = m.made("column", ref=ref, tables=tuple(dict.fromkeys(first.tables + second.tables)))
    return [item]


@rule(RULES, f"prep? first={_MOMENT} prep second={_MOMENT} poss? avg=avg? unit=unit")
def _elapsed_after(context: Context, m: Match) -> list[Item] | None:
    start, second = _as_a_date(context, m["first"]).ref, _as_a_date(context, m["second"])
    unit = m["unit"].arg()
    if not (context.is_date(start) and context.is_date(second.ref)):
        return None
    ref = _since(start, second.ref, unit)
    return [*m.all("avg"), m.made("column", ref=ref, tables=second.tables)]


@rule(RULES, f"(unit|grain) word=prep second={_MOMENT}")
def _time_to(context: Context, m: Match) -> list[Item] | None:
    """Days to ship count from the event's own date."""
    if m["word"].text.lower() not in ("to", "until") or not unit_size(m.items[0].arg()):
        return None
    second = _as_a_date(context, m["second"])
    ref = _since_its_event(context, second, m.items[0].arg())
    return [m.made("column", ref=ref, tables=second.tables)] if ref else None


@rule(RULES, "second=column unit=unit")
def _time_taken(context: Context, m: Match) -> list[Item] | None:
    """Shipping days count from the event's own date, as days to ship do."""
    ref = _since_its_event(context, m["second"], m["unit"].arg())
    if not ref or not m.follows("avg", "median"):
        return None
    return [m.made("column", ref=ref, tables=m["second"].tables)]


@rule(
    RULES, "table=table word=lasting prep unit=grain", "word=lasting of table=table prep unit=grain"
)
def _how_long_it_lasted(context: Context, m: Match) -> list[Item] | None:
    """From a row's start to its end, where no row is still running."""
    schema, table = context.schema, m["table"].ref.table
    began = schema.times.beginning(table)
    ends = [
        d for d in schema.times.dates(table) if word_class("leaving") & set(schema.words(table, d))
    ]
    if not began or len(ends) != 1 or schema.sample(table, ends[0]).has_null:
        return None
    start, end = Ref(table=table, column=began[1]), Ref(table=table, column=ends[0])
    ref = _since(start, end, m["unit"].arg())
    return [m.made("column", ref=ref, tables=(table,))]


@rule(
    RULES,
    "date=column prep? word=(prep|cmp) n=number unit=unit",
    "word=cmp? n=number unit=unit (after|filler)? date=column",
)
def _within_days(context: Context, m: Match) -> list[Item] | None:
    """Delivered within 3 days of the event's own date."""
    date, word, after = m["date"], m.get("word"), m.items[-2]
    taken = _since_its_event(context, date, m["unit"].arg())
    if not taken or m.precedes("of", "later"):
        return None
    op: Any = (
        word.arg()
        if word and word.kind == "cmp"
        else after.arg()
        if after.kind == "after"
        else "<="
    )
    if (word and word.kind == "prep" and word.text.lower() != "within") or not (
        word or context.chinese
    ):
        return None
    return [m.made("cond", filter=Compare(taken, op, m["n"].values[0]), tables=date.tables)]
