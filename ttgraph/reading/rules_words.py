"""Rules for small words, which may mean nothing or a great deal."""

from collections.abc import Sequence

from ttgraph.plans import home_of, unit_of, unit_size
from ttgraph.reading.context import NOUNS, Context
from ttgraph.reading.items import Item, Match, Rule, rule
from ttgraph.semantics import Ambiguity, Ref, Refusal, word_class

RULES: list[Rule] = []
_VALUE = ("value", "amount", "size", "金额", "总额", "总金额", "价值")
CONTENT = (*NOUNS, "measure", "value", "cond", "period", "number")


def without_fillers(items: Sequence[Item]) -> list[Item]:
    """Drops the words that add nothing. A word after "the" or "this" remembers it."""
    kept: list[Item] = []
    article = ""
    for item in items:
        if item.text.lower() == "did" and kept and kept[-1].kind == "ask":
            kept[-1] = kept[-1].flagged("did")
        if item.kind in ("filler", "the"):
            article = "indefinite" if item.text.lower() in ("a", "an") else ""
            article = "we" if item.text.lower() == "we" else article
            article = "definite" if item.kind == "the" else article
        else:
            kept.append(item.flagged(article) if article else item)
            article = ""
    return kept


@rule(RULES, "word=aside")
def _aside(context: Context, m: Match) -> list[Item]:
    context.asides.add(m["word"].arg())
    return [m["word"].but(kind="apart")] if m["word"].arg() == "apart" else []


@rule(RULES, "each")
def _as_one_total(context: Context, m: Match) -> list[Item] | None:
    return [] if "total" in context.asides else None


@rule(RULES, "word=(max|min) link=prep thing=measure")
def _the_most_in(context: Context, m: Match) -> list[Item] | None:
    fits = m["word"].arg() == "many" and m["link"].text.lower() == "in"
    return [m["word"], m["thing"]] if fits else None


@rule(RULES, "word=change between=((of|measure|prep)*) verb=takings")
def _made_more(context: Context, m: Match) -> list[Item] | None:
    """ "How many more dollars did we take" is about takings, unless it names a measure."""
    if m.has("measure"):
        return list(m.items[:-1])
    if m["word"].text.lower().startswith("how many") and is_vague(m["verb"]):
        return None
    made = context.as_takings(m["verb"])
    return [m["word"], made]


@rule(RULES, "word=(by|max|min|sort|prep) when=(period|ever) thing=(measure|column)")
def _dated_measure(context: Context, m: Match) -> list[Item] | None:
    """Ranked by 2024 revenue is ranked by revenue, in 2024."""
    thing = m["thing"]
    fits = (thing.measure or context.is_quantity(thing.ref)) and not context.chinese
    fits = fits and (m["word"].kind != "prep" or m["word"].text.lower() == "on")
    return [m["word"], thing, Item("prep"), m["when"]] if fits else None


@rule(RULES, "first=(table|column) by second=(table|column)")
def _one_by_one(context: Context, m: Match) -> list[Item] | None:
    same = m["first"].text.lower() == m["second"].text.lower()
    return list(m.items[1:]) if same else None


@rule(RULES, "word=size is? most=(max|min) noun=(table|column)")
def _how_big(context: Context, m: Match) -> list[Item]:
    noun = m["noun"]
    if noun.kind == "table" and (amount := context.schema.amount(noun.ref.table)):
        noun = noun.but(kind="column", ref=amount)
    return [m["word"].but(kind="ask"), m["most"], noun]


@rule(RULES, "word=ask (table|value|cond|prep|poss|of|have|column)+ verb")
def _what_did(context: Context, m: Match) -> None:
    """ "What did the tents earn" does not ask for tents."""
    named = any(item.kind in ("measure", "column") for item in m.after)
    if "did" in m["word"].flags and not named:
        raise Refusal(f'It is not clear what "{m.items[-1].text}" asks for.')


@rule(RULES, "word=soft verb=(rel|verb)")
def _people_at_work(context: Context, m: Match) -> list[Item] | None:
    staff, verb = context.staff(), m["verb"].text.lower()
    if m["word"].text.lower() != "people" or not verb.startswith(("work", "employ")):
        return None
    if len(staff) != 1:
        return None
    table = m["word"].but(kind="table", ref=Ref(table=staff[0]), tables=(staff[0],))
    return [table, m["verb"].but(kind="prep")]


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


@rule(RULES, "word=sum")
def _running(context: Context, m: Match) -> None:
    if m["word"].arg() and any(item.kind in ("grain", "every") for item in (*m.before, *m.after)):
        raise Ambiguity("Running totals are beyond the planner. Write one in SQL.")


@rule(RULES, "first=value versus second=value")
def _value_against_value(context: Context, m: Match) -> list[Item]:
    return [Item("apart"), m["first"], Item("and"), m["second"]]


@rule(RULES, "word=versus")
def _compare_values(context: Context, m: Match) -> list[Item] | None:
    values = sum(item.kind == "value" for item in m.after)
    periods = sum(item.kind in ("period", "shift", "earlier") for item in m.after)
    return [m["word"].but(kind="apart")] if not m.before and values > 1 and periods < 2 else None


@rule(RULES, "(max|min) poss number=number piece noun=(column|measure|table)")
def _one_of(context: Context, m: Match) -> list[Item] | None:
    """最高的一笔运费 is the highest freight."""
    return [m.items[0], m["noun"]] if m["number"].values == (1,) else None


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


@rule(RULES, "thing=(column|measure) worth", "worth of thing=(column|measure)")
def _worth(context: Context, m: Match) -> list[Item] | None:
    """A freight charge is freight."""
    thing = m["thing"]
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
    if m["word"].text.lower() not in (
        "value",
        "amount",
        "金额",
    ) or not context.schema.times.is_event(table):
        return None
    measure = context.worth(table)
    made = m.made(
        "measure", measure=measure, tables=(home_of(context.schema, measure),), owner=table
    )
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
    if all(word_class("payers").isdisjoint(context.schema.words(table)) for table in tables):
        return None
    return [context.as_takings(m.made("measure"))]


@rule(RULES, "comma? count each table comma?", "comma each table count comma?")
def _each_once(context: Context, m: Match) -> list[Item] | None:
    """No row is ever counted twice."""
    measured = any(item.kind in ("measure", "many", "count", "sum") for item in m.before)
    return [] if m.precedes("end", "stop") and measured else None


@rule(RULES, "table prep? period? by word=count")
def _by_count(context: Context, m: Match) -> list[Item] | None:
    """A share of orders "by count" is what a share of orders is anyway."""
    shared = any(item.kind == "share" for item in m.before)
    return list(m.items[:-2]) if shared and m.precedes("end", "stop") else None


@rule(RULES, "column=column word=piece")
def _so_much_time(context: Context, m: Match) -> list[Item] | None:
    """The handling time is `handling_minutes`."""
    size = unit_size(unit_of(context.schema, m["column"].ref))
    return (
        [m["column"]] if size and size[0] == "time" and m["word"].text.lower() == "time" else None
    )


@rule(RULES, "thing=measure word=verb")
def _coming_in(context: Context, m: Match) -> None:
    """Orders are received, but units that are received are not units sold."""
    if m["word"].text.lower().startswith("receiv") and m["thing"].measure == context.units():
        raise Refusal(f"Nothing says how many {m['thing'].text} were received.")


@rule(RULES, "new date=column")
def _newly(context: Context, m: Match) -> list[Item] | None:
    return [m["date"]] if "verb" in m["date"].flags else None


@rule(RULES, "word=mean")
def _mean(context: Context, m: Match) -> list[Item]:
    return [m["word"].but(kind="avg", args=()), m["word"].but(kind="every")]


@rule(RULES, "word=avg comma", "word=much soft? of", "word=much soft")
def _lead_in(context: Context, m: Match) -> list[Item] | None:
    if m.has("of") and any(item.kind == "share" for item in m.after):
        return []
    return None if m.has("avg") and not m.follows("start") else [m["word"]]


@rule(RULES, "share the_total")
def _of_the_total(context: Context, m: Match) -> list[Item]:
    return [m.items[0]]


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


@rule(RULES, "word=max")
def _spenders(context: Context, m: Match) -> list[Item] | None:
    """The biggest spenders are customers."""
    if "spender" not in m["word"].text.lower() or m.precedes("table"):
        return None
    names = (table.name for table in context.schema.catalog.tables)
    tables = [name for name in names if context.schema.words(name) == ("customer",)]
    if len(tables) != 1:
        return None
    return [m["word"], m.made("table", ref=Ref(table=tables[0]), tables=(tables[0],))]


@rule(RULES, "word=soft")
def _soft(context: Context, m: Match) -> list[Item] | None:
    """A word such as "records" is empty only beside the noun that it leans on."""
    if m.follows(
        "by", "each", "per", "sort", "which", "count", "many", "distinct"
    ) and not m.precedes(*NOUNS, "of", "value", "boss"):
        tables = [table.name for table in context.schema.catalog.tables]
        if len(tables) == 1 and m.follows("count", "many"):
            return [m.made("table", ref=Ref(table=tables[0]), tables=(tables[0],))]
        raise Refusal(f'Nothing in the data matches "{m["word"].text}".')
    subject = context.chinese and m.follows("start") and m.precedes("have", "poss")
    if m.follows("ask", "list", "and", "comma", "avg", "sum", "max", "min", "start") and not (
        subject or m.precedes(*CONTENT)
    ):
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
