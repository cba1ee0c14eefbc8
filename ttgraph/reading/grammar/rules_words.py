"""Rules for small words, which may mean nothing or a great deal."""

from collections.abc import Sequence
from typing import Any

from ttgraph.plans import Aggregate, Metric, Rollup, Span, home_of, unit_of, unit_size
from ttgraph.reading.grammar.context import NOUNS, Context
from ttgraph.reading.linking.items import Item, Match, Rule, rule
from ttgraph.reading.linking.lexicon import root
from ttgraph.reading.measures import are_events, counted_by, limited, only_those_of
from ttgraph.semantics import Ref, Refusal, Ungrammatical, word_class

RULES: list[Rule] = []
_VALUE = ("value", "amount", "size", "金额", "总额", "总金额", "价值")
_REMEMBERED = {"a": "indefinite", "an": "indefinite", "we": "we", "the": "definite", "all": "all"}
CONTENT = (*NOUNS, "measure", "value", "cond", "period", "number")


def _points_back(before: Sequence[Item], after: Sequence[Item]) -> bool:
    """Whether "there" is a place named earlier, unlike that of "are there" and "there are"."""
    if not before or any(item.kind == "column" for item in before[:-1]):
        return False
    if before[-1].kind == "prep":
        return True
    exists = any(item.kind in ("is", "have") for item in (before[-1], *after[:1]))
    is_placed = any(item.kind in ("value", "each", "by") for item in before)
    is_asked = before[-1].kind in (*NOUNS, "measure") and "verb" not in before[-1].flags
    return is_asked and not (exists or is_placed or any(i.kind == "filler" for i in after[:1]))


def without_fillers(context: Context, items: Sequence[Item]) -> list[Item]:
    """Drops the words that add nothing. The word after "the", "a", "all" or "we" remembers it."""
    kept: list[Item] = []
    flags: set[str] = set()
    for at, item in enumerate(items):
        word = item.text.lower()
        if word == "did" and kept and kept[-1].kind == "ask":
            kept[-1] = kept[-1].flagged("did")
        if item.kind == "overall":
            context.cue("overall")
        if word == "there" and item.kind == "filler" and _points_back(kept, items[at + 1 :]):
            item = item.but(kind="pointer", args=("there",))
        if item.kind in ("filler", "the", "all", "overall", "drawn"):
            flag = _REMEMBERED.get(word) or _REMEMBERED.get(item.kind)
            flags = (flags & {"all"}) | ({flag} if flag else set())
        else:
            if "across" in item.flags and not (kept and kept[-1].kind in ("by", "each", "and")):
                kept.append(Item("by", item.start, item.start))
            kept.append(item.flagged(*flags))
            flags = set()
    return kept


@rule(RULES, "word=remark")
def _aside(context: Context, m: Match) -> list[Item]:
    context.asides.add(m["word"].arg())
    return [m["word"].but(kind="apart")] if m["word"].arg() == "apart" else []


@rule(RULES, "first=table second=table")
def _the_last_noun(context: Context, m: Match) -> list[Item] | None:
    """贷款客户 are customers, and the loans are those that the figure is about."""
    first, second = m["first"].ref.table, m["second"].ref.table
    flags = [m[name].flags & {"plural", "verb"} for name in ("first", "second")]
    if (
        flags == [set(), {"plural"}]
        and context.above(first, second)
        and context.schema.times.has(second)
    ):
        return [m["second"]] if m.follows("start", "count", "many") else None  # Course enrolments.
    homes = [item.tables[0] for item in (*m.before, *m.after) if item.measure and item.tables]
    is_its_own = homes and context.above(first, homes[0]) and context.above(second, first)
    return [m["second"]] if context.chinese and is_its_own else None


@rule(RULES, "word=stage date=column", "word=stage count=many")
def _newly(context: Context, m: Match) -> list[Item] | None:
    """新开户 goes by the date of opening, and 新注册了多少会员 asks how many new members."""
    if m["word"].arg() != "new":
        return None
    if m.get("count"):
        return [m["count"], m["word"]]
    return [m["date"]] if "verb" in m["date"].flags and context.is_date(m["date"].ref) else None


@rule(RULES, "word=(column|worth) verb=measure")
def _amount_of(context: Context, m: Match) -> list[Item] | None:
    """The amount billed is what the metric for billing gives."""
    is_vague = m["word"].text.lower() in word_class("vague") and m["verb"].text.endswith("ed")
    return [m.made("measure", m["verb"])] if is_vague and not context.things(m["verb"]) else None


@rule(RULES, "comma word=(max|min) by=(measure|column) last=(min|number|top)")
def _highest_first(context: Context, m: Match) -> list[Item] | None:
    way = m["word"].but(kind="desc" if m["word"].kind == "max" else "asc", args=())
    return [Item("sort"), Item("by"), m["by"], way] if m["last"].text.lower() == "first" else None


@rule(RULES, "first=period and word=(prior|max)")
def _and_last(context: Context, m: Match) -> list[Item] | None:
    """This year and last."""
    if m["word"].text.lower() != "last" or not m["first"].text.lower().startswith("this "):
        return None
    last = Span(f"last {m['first'].text.lower().split()[-1]}")
    return [*m.items[:2], m["word"].but(kind="period", spans=(last,), args=())]


@rule(RULES, "word=actual")
def _actual(context: Context, m: Match) -> list[Item] | None:
    """Beside a measure it adds nothing. In "actual vs budget" it stands for one."""
    return [] if m.precedes("measure", "column", "table") or m.follows("measure") else None


@rule(RULES, "verb=table noun=(table|measure)")
def _verb_first(context: Context, m: Match) -> list[Item] | None:
    """Returned orders are orders that were returned, and not returns."""
    is_adjective = "verb" in m["verb"].flags and m.follows("count", "many", "start", "of")
    fits = is_adjective and "verb" not in m["noun"].flags and not context.chinese
    return [m["noun"], m["verb"]] if fits and m["verb"].text.endswith("ed") else None


@rule(RULES, "word=(top|bottom|which|by|each|list|per) number? (max|min)? cond* count=measure")
def _things_counted(context: Context, m: Match) -> list[Item] | None:
    """With a metric named customers, the top 5 customers are still people."""
    count = m["count"]
    things = counted_by(context.schema, count.measure)
    if (
        things is None
        or not is_a_noun(context, count, things)
        or m.has("max", "min") > m.has("number")
    ):
        return None
    if m["word"].kind == "per" and not any(item.kind == "avg" for item in m.before):
        return None
    ranked = any(item.kind in ("top", "bottom", "max", "min", "sort") for item in m.before)
    if m["word"].kind == "by" and ("plural" in count.flags or (ranked and context.chinese)):
        return None
    return [*m.items[:-1], context.as_noun(count, things)]


@rule(
    RULES,
    "count=measure (that|who|have) (rel|verb|trade|have|not|no|cmp|max|min|loss|number|measure)",
    "count=measure by measure",
    "(max|min|top|bottom|loss) number? piece? poss number? piece? count=measure",
    "(max|min|top|bottom) number piece? count=measure",
    "(max|min) count=measure by",
    "number (max|min) count=measure",
)
def _things_described(context: Context, m: Match) -> list[Item] | None:
    count = m["count"]
    things = counted_by(context.schema, count.measure)
    if things is None or not is_a_noun(context, count, things):
        return None
    return [context.as_noun(count, things) if item is count else item for item in m.items]


def is_a_noun(context: Context, count: Item, things: Ref) -> bool:
    """Whether a count was named as its things are: "customers", but not "customer count"."""
    words = set(context.schema.split(count.text))
    if "plural" in count.flags and len(words) == 1 and not are_events(context.schema, things):
        return True
    return words <= set(context.schema.words(things.table, things.column))


@rule(RULES, "word=(by|max|min|sort|prep) when=(period|ever) thing=(measure|column)")
def _dated_measure(context: Context, m: Match) -> list[Item] | None:
    """Ranked by 2024 revenue is ranked by revenue, in 2024."""
    thing = m["thing"]
    fits = (thing.measure or context.is_quantity(thing.ref)) and not context.chinese
    fits = fits and (m["word"].kind != "prep" or m["word"].text.lower() == "on")
    return [m["word"], thing, Item("prep"), m["when"]] if fits else None


@rule(RULES, "each noun=(table|column) word=not value=value")
def _all_but(context: Context, m: Match) -> list[Item] | None:
    """As one total, "every category other than Seafood" makes no rows."""
    return list(m.items[2:]) if "total" in context.asides else None


@rule(RULES, "(max|min) poss n=number piece column=column")
def _a_single(context: Context, m: Match) -> list[Item] | None:
    """最高的一笔运费 is the highest freight."""
    single = m["n"].values == (1,) and context.is_quantity(m["column"].ref)
    return [*m.items[:2], m["column"]] if single else None


@rule(RULES, "word=share of (grain|now) poss sum")
def _of_the_periods_total(context: Context, m: Match) -> list[Item]:
    return [m["word"]]


@rule(RULES, "(and|comma|with|have) word=(sum|total)")
def _and_totals(context: Context, m: Match) -> list[Item] | None:
    is_last = m.precedes("end", "stop", "comma") and "plural" in m["word"].flags
    return (
        [m.made("totals")] if is_last and any(i.kind in ("by", "each") for i in m.before) else None
    )


@rule(RULES, "first=(table|column) by second=(table|column)")
def _one_by_one(context: Context, m: Match) -> list[Item] | None:
    same = m["first"].text.lower() == m["second"].text.lower()
    return list(m.items[1:]) if same else None


@rule(RULES, "word=ask (table|value|cond|prep|poss|of|have|column)+ verb")
def _what_did(context: Context, m: Match) -> None:
    """ "What did the tents earn" does not ask for tents."""
    named = any(item.kind in ("measure", "column") for item in m.after)
    if "did" in m["word"].flags and not named:
        raise Refusal(f'It is not clear what "{m.items[-1].text}" asks for.')


@rule(RULES, "only")
def _only(context: Context, m: Match) -> list[Item] | None:
    """ "Only France" is a plain condition. "Bought only tents" is not."""
    plain = m.follows("start", "ask", "comma", "and", "prep", "stop", "period", "unknown")
    return [] if plain or m.precedes("end", "stop", "comma") else None


@rule(RULES, "word=(measure|spend)")
def _our_spending(context: Context, m: Match) -> None:
    """What we spend is not what customers spend, whatever the aliases of revenue are."""
    word = m["word"]
    ours = "we" in word.flags and word.text.lower().startswith(("spen", "pay", "paid"))
    if ours and word.measure in (None, context.metric_in("takings")):
        raise Refusal(f'Nothing says what "we {word.text}" is. Name the cost.')


@rule(RULES, "first=value (versus|and versus) second=value", "first=value and second=value versus")
def _value_against_value(context: Context, m: Match) -> list[Item]:
    context.asides.add("pair")
    return [Item("apart"), m["first"], Item("and"), m["second"]]


@rule(RULES, "spread (between|prep) first=value and second=value")
def _split_between(context: Context, m: Match) -> list[Item]:
    return [Item("apart"), *m.items[2:]]


@rule(RULES, "breaking what=((measure|table|column|value|cond|period|poss|prep)+) word=broken")
def _breaking_down(context: Context, m: Match) -> list[Item]:
    return [*m.all("what"), m["word"].but(kind="by")]


@rule(RULES, "word=versus")
def _compare_values(context: Context, m: Match) -> list[Item] | None:
    values = sum(item.kind == "value" for item in m.after)
    periods = sum(item.kind in ("period", "shift", "earlier") for item in m.after)
    return [m["word"].but(kind="apart")] if not m.before and values > 1 and periods < 2 else None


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


def is_vague(verb: Item) -> bool:
    """Whether a verb of takings could be about goods too."""
    return verb.text.lower() in ("sell", "sold", "make", "made", "卖", "收", "賣")


@rule(RULES, "word=soft verb=(verb|rel)")
def _those_employed(context: Context, m: Match) -> list[Item] | None:
    """The people who work here are the staff."""
    staff = context.staff()
    works = m["verb"].text.lower().startswith(("employ", "work"))
    if m["word"].text.lower() != "people" or not works or len(staff) != 1:
        return None
    return [m.made("table", ref=Ref(table=staff[0]), tables=(staff[0],))]


@rule(RULES, "word=soft")
def _soft(context: Context, m: Match) -> list[Item] | None:
    """A word such as "records" is empty only beside the noun that it leans on."""
    is_the_firm = m["word"].text.lower() in word_class("firm")
    if "stored" in m["word"].flags and m.precedes(*NOUNS, "measure") and not is_the_firm:
        raise Ungrammatical(f'"{m["word"].text}" is a stored value here.')
    if m["word"].text.lower() == "people" and m.precedes("measure") and context.things(m.after[0]):
        return []
    if m.follows(
        "by", "each", "per", "sort", "which", "count", "many", "distinct"
    ) and not m.precedes(*NOUNS, "of", "value", "boss"):
        tables = [table.name for table in context.schema.catalog.tables]
        if len(tables) == 1 and m.follows("count", "many"):
            return [m.made("table", ref=Ref(table=tables[0]), tables=(tables[0],))]
        raise Refusal(f'Nothing in the data matches "{m["word"].text}".')
    # In Chinese it may open the sentence as the owner of what is asked for, or as its place.
    is_a_place = m.precedes("prep") and m.after[0].text in ("里", "中")
    subject = context.chinese and m.follows("start") and (m.precedes("have", "poss") or is_a_place)
    if m.follows("ask", "list", "and", "comma", "avg", "sum", "max", "min", "start") and not (
        subject or m.precedes(*CONTENT)
    ):
        quantity = (
            m.precedes("of") and len(m.after) > 1 and m.after[1].kind in ("measure", "column")
        )
        quantity = quantity and not (m.after[1].measure and context.things(m.after[1]))
        if not quantity and not (context.partial and m["word"].text.lower() in ("one", "ones")):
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
    return []
