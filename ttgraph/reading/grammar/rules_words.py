"""Rules for small words, which may mean nothing or a great deal."""

from collections.abc import Sequence

from ttgraph.plans import Span
from ttgraph.reading.grammar.context import NOUNS, Context
from ttgraph.reading.linking.items import Item, Match, Rule, rule
from ttgraph.reading.measures import are_events, counted_by
from ttgraph.semantics import Ref, Refusal, word_class

RULES: list[Rule] = []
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


def is_vague(verb: Item) -> bool:
    """Whether a verb of takings could be about goods too."""
    return verb.text.lower() in ("sell", "sold", "make", "made", "卖", "收", "賣")
