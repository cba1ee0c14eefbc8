"""Rules for noun phrases: whose column, which value, and words that point elsewhere."""

from typing import Any

from ttgraph.plans import Binding, In
from ttgraph.reading.fragment import Pointer
from ttgraph.reading.grammar.context import NOUNS, Context, cond
from ttgraph.reading.grammar.rules_words import CONTENT, is_a_noun
from ttgraph.reading.linking.items import Item, Match, Rule, rule
from ttgraph.reading.linking.lexicon import root
from ttgraph.reading.measures import counted_by
from ttgraph.semantics import Ambiguity, Ref, Refusal, name_words, word_class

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
            test = In(noun.ref, (Binding("param", name),))
            return [cond(m.made("cond", noun), test)]
    return None


@rule(RULES, "word=by (this|that) (column|table|soft)")
def _by_that_one(context: Context, m: Match) -> list[Item] | None:
    """ "Orders by that rep" are the rep's, and make no rows."""
    return None if context.chinese else [m["word"].but(kind="prep"), *m.items[1:]]


@rule(RULES, "word=(this|that) piece? noun=(column|table|grain|measure|soft)?", "word=its")
def _pointer(context: Context, m: Match) -> list[Item] | None:
    """A pointing word stands for something earlier in the request, or else for an answer."""
    word, noun = m["word"], m.get("noun")
    earlier = [item for item in m.before if item.kind in CONTENT]
    if word.text.lower() == "where" and m.follows("start", "stop"):
        return [word.but(kind="unknown"), *m.all("noun")]
    is_an_amount = m.follows("measure") and not context.things(m.before[-1])
    is_relative = m.follows(*CONTENT, "comma", "and") and not (
        noun and m.follows("measure") and (is_an_amount or noun.kind == "grain")
    )
    if word.kind == "that" and (is_relative or word.text.lower() != "that"):
        return None
    if word.kind == "its":
        is_the_subject = word.text.lower() in ("he", "she", "they") and len(earlier) == 1
        if is_the_subject and any(item.kind == "which" for item in m.before[:1]):
            # In "which tickers did he trade?", he is no ticker.
            return [*point(context, word.text, None, "one"), Item("is")]
        if any(item.kind in NOUNS for item in earlier) or (
            earlier and any(map(context.is_target, m.after[:1]))
        ):
            return None
        return point(context, word.text, None, "many" if word.text.lower() == "their" else "one")
    if noun and noun.kind == "grain" and any(item.kind == "period" for item in earlier):
        return []
    if noun and any(item.ref == noun.ref and item.kind == noun.kind != "grain" for item in earlier):
        return [] if noun.kind in NOUNS else [noun]
    is_described = any(item.kind in (*CONTENT, "cmp", "verb", "not") for item in m.after)
    is_an_article = (noun or earlier) and is_described and context.voice == "request"
    if word.text.lower() in ("those", "那些") and is_an_article:
        return m.all("noun")
    return pointed_noun(context, m.made("pointer").text, noun)


def pointed_noun(context: Context, said: str, noun: Item | None) -> list[Item]:
    """Takes note of "that country". Of "that revenue", the measure stays."""
    things = noun and counted_by(context.schema, noun.measure)
    if noun and things and is_a_noun(context, noun, things):
        noun = context.as_noun(noun, things)
    if noun and (noun.measure or context.is_quantity(noun.ref)):
        return [*point(context, said, None, "that"), noun]
    grain: Any = noun.arg() if noun and noun.kind == "grain" else None
    ref = Ref(grain=grain) if grain else noun.ref if noun and noun.kind in NOUNS else None
    return point(context, said, ref, "many" if noun and "plural" in noun.flags else "one")


def point(context: Context, said: str, noun: Ref | None, which: Any) -> list[Item]:
    """Takes note of a pointer. One that names a row or a noun says more than a pronoun."""
    known = context.steering.pointer
    if not known or known.which == "that" or (known.which in ("one", "many") and which != "that"):
        said = said.replace(" ", "") if context.chinese else said
        context.steering = context.steering.but(pointer=Pointer(said, noun, which))
    return []


@rule(RULES, "trade")
def _trade(context: Context, m: Match) -> list[Item]:
    table, said = context.trade(), root(m.items[0].text.lower())
    # To order is to make an order, even where invoices record the sales.
    own = (
        t.name
        for t in context.schema.catalog.tables
        if context.schema.words(t.name)[-1:] == (said,)
    )
    table = next(own, table) if context.schema.words(table)[-1] != said else table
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


@rule(RULES, "measure word=by value noun=table")
def _by_those(context: Context, m: Match) -> list[Item] | None:
    """The hours by junior staff are theirs, and make no rows."""
    is_theirs = "plural" in m["noun"].flags and not context.chinese
    return [m.items[0], m["word"].but(kind="prep"), *m.items[2:]] if is_theirs else None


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


@rule(RULES, "word=(each|which) piece=piece? table=table")
def _each_kind(context: Context, m: Match) -> list[Item] | None:
    """各类投诉 are the types of complaint, and not each complaint."""
    schema, table = context.schema, m["table"].ref.table
    said = "".join(item.text for item in m.items[:-1])
    if not (
        said.endswith(("类", "類")) or (said.endswith(("种", "種")) and not schema.label(table))
    ):
        return None
    texts = (
        Ref(table=table, column=c.name) for c in schema.table(table).columns if c.kind == "text"
    )
    kinds = [ref for ref in texts if schema.in_class(ref, "kinds")]
    if len(kinds) != 1:
        raise Ambiguity(f'It is not clear which kinds "{said}" are. Name the column.')
    kind = m["table"].but(kind="column", ref=kinds[0], namesake=None)
    counted = m.precedes("poss", "count", "many", "have") and not any(i.measure for i in m.after)
    return [m["word"], kind, *[Item("poss"), m["table"]] * counted]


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
