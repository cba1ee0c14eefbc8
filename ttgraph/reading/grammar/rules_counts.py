"""Rules that make counts."""

from ttgraph.plans import Aggregate, In, Measure, home_of
from ttgraph.reading.conditions import Conditions, subject
from ttgraph.reading.grammar.context import NOUNS, Context, tables_named
from ttgraph.reading.grammar.rules_measures import filters_of, measured
from ttgraph.reading.grammar.rules_nouns import FITS
from ttgraph.reading.linking.items import Item, Match, Rule, rule
from ttgraph.reading.linking.tokens import tags_in
from ttgraph.reading.measures import counted_by, is_money, limited, sole_sum_of
from ttgraph.semantics import Ambiguity, Ref, Refusal, Ungrammatical, pieces, singular, word_class

RULES: list[Rule] = []
LAST_RULES: list[Rule] = []
"""Tried once the other measures are made."""


@rule(
    RULES,
    "(and|with|comma)+ (ask|much) each (verb|takings|measure|table) prep?",
    "(and|with|comma)+ many (each (have|verb)?)?",
)
def _and_how_much_each(context: Context, m: Match) -> list[Item] | None:
    """The measure of a ranking is shown anyway."""
    ranked = any(item.kind in ("max", "min", "top") for item in m.before)
    return [] if ranked and m.precedes("end", "stop") else None


@rule(RULES, "word=many conds=cond* verb=table", "verb=table word=many")
def _how_many_sold(context: Context, m: Match) -> list[Item] | None:
    units = context.units() if "trade" in m["verb"].flags else None
    goods = any(item.filter for item in (*m.before, *m.after) if _is_about_goods(context, item))
    if units and m["word"].text == "多少" and not (goods or "pieces" in m["word"].flags):
        units = context.metric_in("takings") or units  # With no 件 after it, it asks for money.
    if (
        units is None
        or (m.precedes(*NOUNS, "measure") and m.items[0] is m["verb"])
        or m["verb"].text.startswith("下")
    ):
        return None
    return [
        *m.all("conds"),
        m.made("measure", measure=units, tables=(home_of(context.schema, units),)),
    ]


def _is_about_goods(context: Context, item: Item) -> bool:
    return any("product" in context.schema.words(table) for table in item.tables)


@rule(RULES, "column=column word=count")
def _number_as_a_noun(context: Context, m: Match) -> list[Item] | None:
    """The phone number of a customer is not a number of customers."""
    if m["word"].text.lower().split()[-1] != "of" or not m["word"].text.lower().startswith(
        "number"
    ):
        return None
    return [m["column"], Item("of")]


@rule(RULES, "word=count")
def _numbers(context: Context, m: Match) -> None:
    rest = {item.kind for item in (*m.before, *m.after)}
    if m["word"].text.lower().startswith("numbers of") and not rest & {"and", "by", "each", "per"}:
        raise Ambiguity(f'"{m["word"].text}" could ask for a count or a list of numbers.')


@rule(RULES, "sum (count|many)", "sum? count count")
def _total_number(context: Context, m: Match) -> list[Item]:
    return [m.items[-1].flagged("total")]


@rule(
    RULES,
    "word=(count|many) (of|have|is)? distinct? conds=((cond|period)*) poss?"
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


@rule(RULES, "distinct? conds=cond* noun=(table|column|measure) poss? (count|(have|is)? many)")
def _count_after(context: Context, m: Match) -> list[Item] | None:
    if m.has("many") and not m.has("have", "is") and not context.chinese:
        return None
    if m.has("many") and (m.precedes(*NOUNS) or m["noun"].kind == "column"):
        return None
    if m.has("many") and m.has("poss") and m.all("conds") and context.voice == "reply":
        return [*m.all("conds"), m.items[-1]]  # 加盟店的有多少 counts the last answer's rows.
    if measure := m["noun"].measure:
        if is_money(context.schema, measure) and _asks_for_pieces(m):
            raise Ungrammatical(f'"{m["noun"].text}" is an amount, and cannot be counted.')
        return [*m.all("conds"), m["noun"]]
    if context.chinese and m["noun"].kind == "table" and not m.has("poss"):
        # 订单数量 is the number of orders, though their lines have a quantity.
        context.cost -= 2.4 * FITS
    return [_counted(context, m, m["noun"], filters_of(m.all("conds")))]


def _counted(context: Context, m: Match, noun: Item, filters: Conditions) -> Item:
    if noun.ref.since:
        return m.made("column", noun)
    if noun.measure:
        is_an_amount = noun.measure == context.metric_in("takings") or is_money(
            context.schema, noun.measure
        )
        if is_an_amount and (not context.chinese or _asks_for_pieces(m)):
            raise Refusal(f'"{noun.text}" is an amount, and cannot be counted.')
        return measured(m, limited(noun.measure, filters), noun).flagged(*noun.flags & {"staged"})
    if noun.kind == "table":
        metrics = context.schema.definitions.metrics.values()
        if any(each.snapshot and each.tables[:1] == (noun.ref.table,) for each in metrics):
            raise Ungrammatical(f'Each row of "{noun.text}" is a balance. Ask for that.')
        if _asks_how_much(m, noun):
            return measured(m, limited(_amount(context, noun), filters), noun)
        if noun.via:
            counted = Aggregate("distinct", noun.ref, over=noun.tables[-1])
            return measured(m, limited(counted, filters), noun)
        return measured(m, limited(Aggregate("count", noun.ref), filters), noun, "said")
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
            else measured(m, limited(Aggregate("sum", noun.ref), filters), noun)
        )
    if "verb" in noun.flags or (context.is_date(noun.ref) and not m.has("distinct")):
        raise Refusal(f'"{noun.text}" cannot be counted.')
    counted = Aggregate("distinct", context.things(noun) or noun.ref)
    return measured(m, limited(counted, filters), noun, "said")


def _asks_for_pieces(m: Match) -> bool:
    """退货笔数 and 多少户欠费 ask for a number of things, and 退货总数 may not."""
    words = [item for item in m.items if item.kind in ("count", "many")]
    return any("pieces" in word.flags or "piece" in tags_in(word.text[0]) for word in words)


def _asks_how_much(m: Match, noun: Item) -> bool:
    """欠费多少 asks for money, and 欠费多少笔 for rows."""
    words = [item for item in m.items if item.kind == "many"]
    is_bare = any(item.text == "多少" and "pieces" not in item.flags for item in words)
    return is_bare and noun.text[-1] in word_class("dues")


def _amount(context: Context, noun: Item) -> Measure:
    amount = context.schema.amount(noun.ref.table)
    if amount is None:
        raise Ambiguity(f'"{noun.text}" could ask for an amount or a number of rows. Say which.')
    return sole_sum_of(context.schema, amount) or Aggregate("sum", amount)


def _event_below(context: Context, tables: list[str], m: Match) -> list[str]:
    """In "no-shows at the Ritz: how many?", the one event that the other words describe."""
    others = (*m.before, *m.after)
    if not m.precedes("end", "stop", "cond") or any(i.kind in (*NOUNS, "measure") for i in others):
        return []
    # In 几条差评 and "how many breakdowns", the condition is the noun.
    is_a_noun = m.precedes("cond") and {"plural", "pieces"} & (m.after[0].flags | m["word"].flags)
    if m.precedes("cond") and not is_a_noun:
        return []
    events = filter(context.schema.times.is_event, m.after[0].tables if is_a_noun else tables)
    return [event for event in events if all(context.above(table, event) for table in tables)]


@rule(RULES, "word=many between=((is|cond|table|prep)*) verb=table")
def _how_many_times(context: Context, m: Match) -> list[Item] | None:
    """How many times a thing was rented is the number of its rentals."""
    verb, times = m["verb"], m["word"].flags & {"times"}
    if not times or "verb" not in verb.flags or not context.schema.times.is_event(verb.ref.table):
        return None
    counted = Aggregate("count", verb.ref)
    return [verb.but(kind="measure", measure=counted, ref=Ref()), Item("prep"), *m.all("between")]


@rule(LAST_RULES, "word=(count|many)")
def _count_of_nothing(context: Context, m: Match) -> list[Item] | None:
    """In "statuses and their counts" and 各部门人数, the rows of the table in question."""
    tables = tables_named(item for item in (*m.before, *m.after) if item.kind != "measure")
    named = [item.ref.table for item in (*m.before, *m.after) if item.kind == "table"]
    if m["word"].text.lower().endswith("of") and any(
        counted_by(context.schema, item.measure) for item in m.after[:3]
    ):
        return []
    if context.partial or not tables:
        return None
    if m["word"].text.startswith("人数") or "head" in m["word"].text.lower():
        tables = (
            [
                table
                for table in named
                if context.schema.words(table)[-1] in word_class("people") | word_class("staff")
            ]
            or context.staff()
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
    elif events := _event_below(context, tables, m):
        tables = events
    elif len(set(tables)) > 1 or (
        named and m.before and any(i.kind in ("by", "each", "per") for i in m.before)
    ):
        return None
    if any(
        (column := context.schema.plain(subject(item.filter)))
        and column[1] in context.schema.label(tables[0])
        for item in (*m.before, *m.after)
        if item.tables[:1] == (tables[0],) and isinstance(item.filter, In)
    ):
        # "How many generators" does not count the one row that names that type.
        return None
    context.cost += FITS
    return [
        m.made(
            "measure",
            measure=Aggregate("count", Ref(table=tables[0])),
            tables=(tables[0],),
        )
    ]
