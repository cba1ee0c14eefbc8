"""Rules for noun phrases: whose column, which value, what unit, and words that point elsewhere."""

from collections.abc import Sequence

from ttgraph.sql.planner.context import NOUNS, Context, cond
from ttgraph.sql.planner.items import Item, Match, Rule, rule
from ttgraph.sql.planner.names import name_words, word_class
from ttgraph.sql.planner.plan import Filter, Ref
from ttgraph.sql.planner.refusal import Refusal
from ttgraph.sql.planner.terms import unit_of, unit_size
from ttgraph.sql.planner.tokens import grammar, key_of
from ttgraph.sql.query import Binding

RULES: list[Rule] = []
FITS = 0.5
"""Taken off the cost when neighbours belong together, as a column and its table do."""
_CONTENT = (*NOUNS, "measure", "value", "cond", "period", "number")


def without_fillers(items: Sequence[Item]) -> list[Item]:
    """Drops the words that add nothing. A word after "the" or "this" remembers it."""
    kept: list[Item] = []
    article = ""
    for item in items:
        if item.kind in ("filler", "the"):
            article = "indefinite" if item.text.lower() in ("a", "an") else ""
            article = "definite" if item.kind == "the" else article
        else:
            kept.append(item.flagged(article) if article else item)
            article = ""
    return kept


@rule(RULES, "column=opposite")
def _opposite(context: Context, m: Match) -> list[Item] | None:
    column = m["column"].but(kind="column")
    fits = context.truth(column.ref) or ("verb" in column.flags and context.is_date(column.ref))
    return [Item("not"), column] if fits else None


@rule(RULES, "thing=(column|measure) worth", "worth of thing=(column|measure)")
def _worth(context: Context, m: Match) -> list[Item] | None:
    """A freight charge is freight."""
    thing = m["thing"]
    return [thing] if thing.measure or context.schema.in_class(thing.ref, "money") else None


@rule(RULES, "word=worth of (max|min) table")
def _worth_of_a_row(context: Context, m: Match) -> list[Item] | None:
    if m["word"].text.lower() not in ("amount", "value"):
        return None
    measure = context.worth(m.items[-1].ref.table)
    return [m["word"].but(kind="measure", measure=measure, tables=m.items[-1].tables), *m.items[1:]]


@rule(RULES, "avg=avg? table=table word=worth")
def _worth_of_rows(context: Context, m: Match) -> list[Item] | None:
    """The average order value, where only the order's lines have amounts."""
    table = m["table"].ref.table
    if m["word"].text.lower() not in (
        "value",
        "amount",
        "金额",
    ) or not context.schema.times.is_event(table):
        return None
    measure = context.worth(table)
    made = m.made("measure", measure=measure, tables=(context.schema.home(measure),), owner=table)
    if measure.of.column:
        return [*m.all("avg"), made.but(kind="column", measure=None, ref=measure.of)]
    return [m["avg"], made, Item("per"), m["table"]] if m.has("avg") else [made]


@rule(RULES, "comma word=soft comma")
def _in_brackets(context: Context, m: Match) -> list[Item] | None:
    """In "orders in May (number)"."""
    return [m.items[0], m["word"].but(kind="count")] if m["word"].text.lower() == "number" else None


@rule(RULES, "word=spend")
def _spend(context: Context, m: Match) -> list[Item] | None:
    """What customers spend is what the business takes."""
    tables = (table for item in (*m.before, *m.after) for table in item.tables)
    if not any("customer" in context.schema.words(table) for table in tables):
        return None
    measure = context.takings()
    return [m.made("measure", measure=measure, tables=(context.schema.home(measure),))]


@rule(RULES, "comma? count each table comma?", "comma each table count comma?")
def _each_once(context: Context, m: Match) -> list[Item] | None:
    """No row is ever counted twice."""
    return [] if m.precedes("end", "stop") and m.before else None


@rule(RULES, "word=mean")
def _mean(context: Context, m: Match) -> list[Item]:
    return [m["word"].but(kind="avg", args=()), m["word"].but(kind="every")]


@rule(RULES, "word=avg comma", "word=much soft? of", "word=much soft")
def _lead_in(context: Context, m: Match) -> list[Item] | None:
    if m.has("of") and any(item.kind == "share" for item in m.after):
        return []
    return None if m.has("avg") and not m.follows("start") else [m["word"]]


@rule(RULES, "word=soft")
def _soft(context: Context, m: Match) -> list[Item] | None:
    """A word such as "records" is empty only beside the noun that it leans on."""
    if m.follows(
        "by", "each", "per", "sort", "which", "count", "many", "distinct"
    ) and not m.precedes(*NOUNS, "of", "value"):
        tables = [table.name for table in context.schema.catalog.tables]
        if len(tables) == 1 and m.follows("count", "many"):
            return [m.made("table", ref=Ref(table=tables[0]), tables=(tables[0],))]
        raise Refusal(f'Nothing in the data matches "{m["word"].text}".')
    if m.follows(
        "ask", "list", "and", "comma", "avg", "sum", "max", "min", "start"
    ) and not m.precedes(*_CONTENT):
        quantity = (
            m.precedes("of") and len(m.after) > 1 and m.after[1].kind in ("measure", "column")
        )
        if not quantity and not context.partial:
            raise Refusal(f'Nothing in the data matches "{m["word"].text}".')
    if m.follows("table") and m["word"].text.lower().rstrip("s") in (
        "type",
        "kind",
        "level",
        "size",
        "value",
        "amount",
        "number",
        "company",
    ):
        raise Refusal(f'Nothing in the data matches "{m["word"].text}".')
    return (
        [m["word"].but(kind="unknown")]
        if context.partial and m["word"].text.lower() in ("one", "ones")
        else []
    )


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
    earlier = [item for item in m.before if item.kind in _CONTENT]
    if word.text.lower() == "where" and m.follows("start", "stop"):
        return [word.but(kind="unknown"), *m.all("noun")]
    if word.kind == "that" and (
        m.follows(*_CONTENT, "comma", "and") or word.text.lower() != "that"
    ):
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


@rule(RULES, "(rel|verb|table|column) by")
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
        return [first, m.items[1].but(kind="prep")]
    groups = following.kind in ("column", "grain", "measure") or following.kind == "table"
    if (
        groups
        and not following.flags & {"plural", "definite", "indefinite"}
        and not any(i.kind == "value" for i in m.after[1:3])
    ):
        return None
    return [first, m.items[1].but(kind="prep")]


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


@rule(RULES, "(unit|grain) (between|prep) first=column (and|prep) second=column")
def _elapsed(context: Context, m: Match) -> list[Item] | None:
    first, second, unit = m["first"], m["second"], m.items[0].arg()
    if not (context.is_date(first.ref) and context.is_date(second.ref) and unit_size(unit)):
        return None
    ref = second.ref.but(since=first.ref, unit="" if unit == "day" else unit)
    item = m.made("column", ref=ref, tables=tuple(dict.fromkeys(first.tables + second.tables)))
    return [item]


@rule(RULES, "prep? first=(column|table) prep second=column poss? avg=avg? unit=unit")
def _elapsed_after(context: Context, m: Match) -> list[Item] | None:
    first, second, unit = m["first"], m["second"], m["unit"].arg()
    start = first.ref
    if first.kind == "table" and (own := context.schema.times.own(first.ref.table)):
        start = Ref(table=own[0], column=own[1])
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
def _in_money(context: Context, m: Match) -> list[Item]:
    return []


@rule(RULES, "poss number=number piece column=column")
def _one_of(context: Context, m: Match) -> list[Item] | None:
    """最高的一笔运费 is the highest freight."""
    return [m["column"]] if m["number"].values == (1,) and m.follows("max", "min") else None


@rule(RULES, "word=(number|many|which|each|some|top|avg) piece")
def _counted(context: Context, m: Match) -> list[Item] | None:
    """Drops a Chinese measure word. With no noun after it, it is the noun: 多少人, "3 times"."""
    return [m["word"].flagged("pieces")]


@rule(RULES, "number=number unit=(unit|aged)")
def _with_unit(context: Context, m: Match) -> list[Item]:
    return [m.made("number", m["number"], args=(m["unit"].arg() or "aged",))]


@rule(RULES, "word=prep number")
def _not_a_limit(context: Context, m: Match) -> None:
    """Before a number, "over" and "under" compare."""
    if any(tag[0] == "cmp" for tag in grammar().get(key_of(m["word"].text))):
        raise Refusal(f"It is not clear what is {m['word'].text} {m.items[-1].text}.")
