"""Rules for noun phrases: whose column, which value, what unit, and words that point elsewhere."""

from ttgraph.plans import Binding, unit_of, unit_size
from ttgraph.plans.plan import Filter
from ttgraph.reading.context import NOUNS, Context, cond
from ttgraph.reading.items import Item, Match, Rule, rule
from ttgraph.reading.rules_words import CONTENT
from ttgraph.reading.tokens import grammar, key_of
from ttgraph.semantics import Ref, Refusal, name_words, word_class

RULES: list[Rule] = []
FITS = 0.5
"""Taken off the cost when neighbours belong together, as a column and its table do."""


@rule(RULES, "word=(this|that|prep|of) noun=(column|table)")
def _parameter(context: Context, m: Match) -> list[Item] | None:
    noun = m["noun"]
    pointed = m["word"].kind == "this" or ("definite" in noun.flags and m["word"].kind != "that")
    if not pointed or "plural" in noun.flags or m.precedes("value", "named", "column"):
        return None
    words = {
        name_words(noun.text),
        name_words(noun.ref.defined or noun.ref.column or noun.ref.table),
    }
    for name in context.occasion.params:
        if name_words(name) in words:
            test = Filter(on=noun.ref, values=(Binding("param", name),))
            return [cond(m.made("cond", noun), test)]
    return None


@rule(RULES, "word=(this|that) noun=(column|table|grain)?", "word=its")
def _pointer(context: Context, m: Match) -> list[Item] | None:
    """A pointing word needs something earlier in the request to point at."""
    word, noun = m["word"], m.get("noun")
    earlier = [item for item in m.before if item.kind in CONTENT]
    if word.text.lower() == "where" and m.follows("start", "stop"):
        return [word.but(kind="unknown"), *m.all("noun")]
    if word.kind == "that" and (m.follows(*CONTENT, "comma", "and") or word.text.lower() != "that"):
        return None
    if word.kind == "its":
        known = any(item.kind in NOUNS for item in earlier)
        return None if known else [word.but(kind="unknown")]
    if noun and noun.kind == "grain" and any(item.kind == "period" for item in earlier):
        return []
    if noun and any(item.ref == noun.ref and item.kind == noun.kind != "grain" for item in earlier):
        return []
    if word.text.lower() in ("those", "那些") and (noun or earlier) and not context.partial:
        return m.all("noun")
    return [word.but(kind="unknown"), *m.all("noun")]


@rule(RULES, "trade")
def _trade(context: Context, m: Match) -> list[Item]:
    table = context.trade()
    return [
        m.made("table", ref=Ref(table=table), tables=(table,), flags=frozenset({"verb", "trade"}))
    ]


@rule(RULES, "table key=column each? parent=table")
def _by_its_key(context: Context, m: Match) -> list[Item] | None:
    """In "bookings handled by each clerk", `handled_by` only says how the two are joined."""
    key = m["key"]
    edge = context.schema.joins.key(key.ref.table, key.ref.column)
    if not edge or edge.parent != m["parent"].ref.table or not key.text.lower().endswith(" by"):
        return None
    return [m.items[0], key.but(kind="prep", tables=(), ref=Ref()), *m.items[2:]]


@rule(RULES, "(rel|verb|table|column) by", "rel prep by")
def _agent(context: Context, m: Match) -> list[Item] | None:
    """In "sold by Ann", and "placed by customers", the word "by" does not group."""
    first = m.items[0]
    following = m.after[0] if m.after else None
    if (
        following is None
        or context.chinese
        or (first.kind == "table" and "verb" not in first.flags)
    ):
        return None
    if first.kind == "column" and not first.text.endswith("ed"):
        return None
    if following.kind == "table" and (
        first.kind == "rel" or any(i.kind in ("have", "that", "who") for i in m.after[1:2])
    ):
        return [first, m.items[-1].but(kind="prep")]
    groups = following.kind in ("column", "grain", "measure", "table", "distinct")
    if (
        groups
        and not following.flags & {"plural", "definite", "indefinite"}
        and not any(i.kind == "value" for i in m.after[1:3])
    ):
        return None
    return [first, m.items[-1].but(kind="prep")]


@rule(RULES, "word=(by|each|per) first=table second=table")
def _kind_of_kind(context: Context, m: Match) -> list[Item] | None:
    """By film rating is by rating, and not by film."""
    first, second = m["first"], m["second"]
    if (first.flags | second.flags) & {"verb", "plural"} or context.chinese:
        return None
    if first.ref == second.ref or not context.above(second.ref.table, first.ref.table):
        return None
    return [m["word"], second.but(via=(*second.via, first.ref.table, second.ref.table))]


@rule(RULES, "name=column (of|each|distinct)+ thing=column")
def _name_of_a_column(context: Context, m: Match) -> list[Item] | None:
    """The name of a city is the city, and not the name of the shop that is in it."""
    thing = m["thing"]
    if name_words(m["name"].text) != ("name",) or "of" not in m.items[1].text or thing.owner:
        return None
    column = context.schema.plain(thing.ref)
    if not column or context.schema.is_number(thing.ref) or context.schema.is_identifier(*column):
        return None
    if not m.precedes("that", "have", "who", "end", "stop") or is_generic(thing):
        return None
    return [*(item for item in m.items if item.kind == "distinct"), thing]


@rule(RULES, "word=distinct table=table")
def _different_kinds(context: Context, m: Match) -> list[Item] | None:
    """The different room types are those of `room_type.room_type`, which may repeat."""
    schema, table = context.schema, m["table"].ref.table
    for column in schema.table(table).columns:
        if schema.words(table, column.name) == schema.words(table) == name_words(m["table"].text):
            return [
                m["word"],
                m["table"].but(kind="column", ref=Ref(table=table, column=column.name)),
            ]
    return None


@rule(RULES, "owner=table poss? column=column")
def _owned(context: Context, m: Match) -> list[Item] | None:
    owner, column = m["owner"], m["column"]
    if (
        "verb" in owner.flags
        or "verb" in column.flags
        or column.owner
        or ("plural" in owner.flags and not m.has("poss") and m.precedes("cmp", "prep", "is"))
    ):
        return None
    if owner.ref.table not in column.tables:
        if not context.above(column.tables[0], owner.ref.table):
            return None
        _check_owner(context, column, owner.ref.table)
        context.cost += FITS
    context.cost -= FITS
    flags = column.flags | (owner.flags & {"definite"})
    return [m.made("column", column, owner=owner.ref.table, flags=flags)]


@rule(
    RULES,
    "column=column (comma|and|column)* (of|prep|each)+"
    " (distinct|value|cond|max|min|number|top)* owner=table",
)
def _of_table(context: Context, m: Match) -> None:
    table = m["owner"].ref.table
    if table in m["column"].tables:
        context.cost -= FITS
    elif m.has("of") and not m.has("each"):
        _check_owner(context, m["column"], table)


def _check_owner(context: Context, column: Item, table: str) -> None:
    """The name of a course is not that of its department, nor that of its students."""
    schema = context.schema
    steps = schema.joins.steps(table)
    same_thing = any(
        s.target in column.tables and s.source_columns == schema.key(table) and s.up for s in steps
    )
    if is_generic(column) and not same_thing:
        raise Refusal(f'{table} has no "{column.text}".')
    if not context.above(column.tables[0], table):
        context.cost += FITS


def is_generic(column: Item) -> bool:
    """Whether its words, such as "name", could be said of any table."""
    return set(name_words(column.text)) <= word_class("anyones")


@rule(RULES, "owner=table (have|that|who)+ column=column")
def _whose(context: Context, m: Match) -> None:
    if m["owner"].ref.table in m["column"].tables:
        context.cost -= FITS / 2
    elif is_generic(m["column"]) and "verb" not in m["owner"].flags:
        _check_owner(context, m["column"], m["owner"].ref.table)


@rule(RULES, "column=column (of|prep)+ owner=column")
def _of_owner(context: Context, m: Match) -> list[Item] | None:
    """In "the phone of customer id 7", the table was named with its column."""
    if m["owner"].owner in m["column"].tables:
        context.cost -= FITS
    return None


def _as_a_date(context: Context, item: Item) -> Item:
    """Between two moments, "order" is the order's date."""
    own = item.kind == "table" and context.schema.times.own(item.ref.table)
    return item.but(ref=Ref(table=own[0], column=own[1])) if own else item


@rule(RULES, "(unit|grain) (between|prep) first=(column|table) (and|prep) second=(column|table)")
def _elapsed(context: Context, m: Match) -> list[Item] | None:
    first, second = (_as_a_date(context, m[name]) for name in ("first", "second"))
    unit = m.items[0].arg()
    if not (context.is_date(first.ref) and context.is_date(second.ref) and unit_size(unit)):
        return None
    ref = second.ref.but(since=first.ref, unit="" if unit == "day" else unit)
    item = m.made("column", ref=ref, tables=tuple(dict.fromkeys(first.tables + second.tables)))
    return [item]


@rule(RULES, "prep? first=(column|table) prep second=column poss? avg=avg? unit=unit")
def _elapsed_after(context: Context, m: Match) -> list[Item] | None:
    start, second, unit = _as_a_date(context, m["first"]).ref, m["second"], m["unit"].arg()
    if not (context.is_date(start) and context.is_date(second.ref)):
        return None
    ref = second.ref.but(since=start, unit="" if unit == "day" else unit)
    return [*m.all("avg"), m.made("column", ref=ref, tables=second.tables)]


@rule(RULES, "comma? (prep|many|by|comma) unit=unit comma?")
def _in_unit(context: Context, m: Match) -> list[Item] | None:
    """Marks "in minutes", which the assembly applies to the column that has such a unit."""
    size = unit_size(m["unit"].arg())
    stored = (
        unit_size(unit_of(context.schema, item.ref))
        for item in (*m.before, *m.after)
        if item.kind == "column"
    )
    if size is None or not any(other and other[0] == size[0] for other in stored):
        return None
    return [m.made("in_unit", args=m["unit"].args)]


@rule(RULES, "money number=number", "number=number money")
def _money(context: Context, m: Match) -> list[Item]:
    return [m.made("number", m["number"]).flagged("money")]


@rule(RULES, "(prep|comma) money")
def _in_money(context: Context, m: Match) -> list[Item] | None:
    """Nothing is converted, so a currency is dropped only if it merely says "as money"."""
    return [] if key_of(m.items[1].text)[-1] in ("$", "dollar", "usd", "元") else None


@rule(RULES, "word=(number|many|which|each|some|top|avg) piece")
def _counted(context: Context, m: Match) -> list[Item] | None:
    """Drops a Chinese measure word. With no noun after it, it is the noun: 多少人, "3 times"."""
    kinds = m.items[1].text in ("种", "種", "款", "类", "類")
    times = m.items[1].text.lower() in ("times", "次")
    return [m["word"].flagged("pieces", *["distinct"] * kinds, *["times"] * times)]


@rule(RULES, "number=number unit=(unit|aged)")
def _with_unit(context: Context, m: Match) -> list[Item]:
    return [m.made("number", m["number"], args=(m["unit"].arg() or "aged",))]


@rule(RULES, "word=prep number")
def _not_a_limit(context: Context, m: Match) -> None:
    """Before a number, "over" and "under" compare."""
    if any(tag[0] == "cmp" for tag in grammar().get(key_of(m["word"].text))):
        raise Refusal(f"It is not clear what is {m['word'].text} {m.items[-1].text}.")
