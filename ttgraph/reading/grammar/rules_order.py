"""Rules for superlatives, rankings and time buckets."""

from itertools import pairwise
from typing import Any

from ttgraph.language import load
from ttgraph.plans import Aggregate, Cycle, Measure
from ttgraph.reading.grammar.context import NOUNS, Context, tables_named
from ttgraph.reading.grammar.rules_measures import measured
from ttgraph.reading.grammar.rules_nouns import FITS
from ttgraph.reading.linking.items import Item, Match, Rule, rule
from ttgraph.reading.measures import aggregate_in, count_of, limited
from ttgraph.semantics import Ref, Refusal, Ungrammatical, word_class

RULES: list[Rule] = []
_RANKED = ("", "many")


def _limit(number: Item | None) -> int | None:
    if number is None:
        return None
    value = number.values[0]
    if (
        number.flags & {"percent", "money", "ordinal"}
        or number.args
        or not isinstance(value, int)
        or not 0 < value < 1900
    ):
        raise Refusal(f'"{number.text}" is not a number of rows.')
    return value


def _rank(m: Match, word: Item, by: Item | None = None, **fields: Any) -> Item:
    """A `rank` has what it ranks by as its `measure` or `ref`, unless that is said elsewhere.

    For the second largest, its one value is the number of rows to skip.
    """
    known = (
        {"ref": by.ref, "measure": by.measure, "tables": by.tables, "owner": by.owner} if by else {}
    )
    said = {
        "descending": word.kind in ("max", "top"),
        "limit": _limit(m.get("n")),
        "values": word.values,
    }
    return m.made("rank", **{**said, **known, **fields})


@rule(RULES, "grain=every", "(by|each|per) grain=grain", "(which|ask) grain=grain")
def _bucket(context: Context, m: Match) -> list[Item]:
    grain: Any = m["grain"].arg()
    bucket = m.made("column", ref=Ref(grain=grain))
    return [m.items[0], bucket] if m.has("which", "ask") else [bucket.but(kind="group")]


@rule(RULES, "grain=grain")
def _grain(context: Context, m: Match) -> list[Item]:
    grain: Any = m["grain"].arg()
    if m.follows("many"):
        raise Refusal(f'It is not clear between which dates the "{m["grain"].text}" are counted.')
    return [m.made("column", m["grain"], ref=Ref(grain=grain))]


@rule(RULES, "(by|each|per|which)? word=cycle")
def _cycle(context: Context, m: Match) -> list[Item]:
    unit: Any = m["word"].arg().replace("month", "month_of_year")
    named = m.made("column", derived=Cycle(unit))
    return [named.but(kind="group")] if m.has("by", "each", "per") else [*m.items[:-1], named]


@rule(RULES, "n=number word=(max|min|top|bottom)", "word=(sort|top|bottom) n=number piece?")
def _nth(context: Context, m: Match) -> list[Item] | None:
    """The second largest, and 排名第二."""
    place, word = m["n"], m["word"]
    if "ordinal" not in place.flags:
        return None
    kind = {"sort": "max", "top": "max", "bottom": "min"}.get(word.kind, word.kind)
    return [m.made(kind, word, values=(place.values[0] - 1,))]


@rule(RULES, "(measure|column) n=number piece? unknown? poss")
def _nth_after(context: Context, m: Match) -> list[Item] | None:
    """销售额第二的产品, and 第二高的."""
    place, rest = m["n"], m.items[-2]
    if "ordinal" not in place.flags or (rest.kind == "unknown" and rest.text != "高"):
        return None
    return [m.items[0], place.but(kind="max", values=(place.values[0] - 1,)), m.items[-1]]


@rule(RULES, "word=(max|min) thing=attainment")
def _by_its_attainment(context: Context, m: Match) -> list[Item]:
    return [_rank(m, m["word"], start=m["word"].start), m["thing"]]


@rule(RULES, "word=(max|min) (measure|share)? change=change", "change=change word=(max|min)")
def _by_its_change(context: Context, m: Match) -> list[Item] | None:
    """The biggest fall is the lowest change."""
    word = m["word"]
    if word.arg() not in _RANKED:
        return None
    kind = {"max": "min", "min": "max"}[word.kind] if "down" in m["change"].args else word.kind
    rest = [item for item in m.items if item is not word]
    return [_rank(m, word.but(kind=kind), start=word.start, limit=None), *rest]


@rule(
    RULES,
    "word=(max|min) between=((cond|verb)*) event=table",
    "when between=((cond|have|table)+) word=(max|min) verb* event=table",
)
def _when_last(context: Context, m: Match) -> list[Item] | None:
    """When did they last order, and when was the last outage."""
    asks = m.has("when") or any(item.kind == "when" for item in m.before[:1])
    date = asks and m["word"].arg() == "date" and context.schema.times.own(m["event"].ref.table)
    if not date or not m.precedes("end", "stop", "table"):
        return None
    context.cost -= FITS
    function: Any = m["word"].kind
    moment = Aggregate(function, Ref(table=date[0], column=date[1]))
    return [*m.all("between"), measured(m, moment, m["event"], "said")]


@rule(RULES, "word=(max|min)")
def _fastest_growing(context: Context, m: Match) -> list[Item] | None:
    if m["word"].arg() != "growth":
        return None
    named = any(item.measure for item in (*m.before, *m.after)) or context.partial
    growth = m.made("change", args=("growth",))
    return [growth, _rank(m, m["word"], measure=None if named else context.takings())]


@rule(RULES, "(top|bottom) n=number word=(max|min)", "top word=(max|min)")
def _top_most(context: Context, m: Match) -> list[Item]:
    return [*m.all("n"), m["word"]]


@rule(RULES, "word=(max|min) poss column=column")
def _the_highest_one(context: Context, m: Match) -> list[Item] | None:
    alone = not m.follows("column", "measure") and context.is_quantity(m["column"].ref)
    return [m["word"], m["column"]] if alone else None


@rule(RULES, "measure noun=(table|column) poss? spread")
def _spread_over(context: Context, m: Match) -> list[Item] | None:
    """贷款余额五级分类构成 is the balance by that column."""
    return (
        [m.items[0], m.items[-1].but(kind="by"), m["noun"], m.items[-1]]
        if context.chinese
        else None
    )


@rule(RULES, "word=spread prep noun=(table|column)")
def _spread_across(context: Context, m: Match) -> list[Item]:
    return [m["word"].but(kind="by"), m["noun"]]


@rule(RULES, "word=(max|min) n=number")
def _number_first(context: Context, m: Match) -> list[Item] | None:
    return None if context.chinese else [m["n"], m["word"]]


@rule(
    RULES, "by=(measure|column|table) (is|poss|have)? word=(max|min) poss? (top|bottom)? n=number?"
)
def _highest_after(context: Context, m: Match) -> list[Item] | None:
    by, word = m["by"], m["word"]
    last = m.has("is") and m.precedes("end", "stop")
    if context.partial and m.follows("which") and context.things(by) and not by.measure:
        return None
    if not (
        context.chinese
        or last
        or (by.measure and word.arg() == "many" and m.precedes("end", "stop", "prep", "period"))
    ):
        return None
    fitting = ("length",) if by.measure else ("length", "date") * (by.kind == "column")
    if word.arg() not in (*_RANKED, *fitting):
        return None
    if by.kind == "table":
        if word.arg() != "many":
            return None
        if by.text[-1] in word_class("dues"):
            raise Ungrammatical(f'"{by.text}" could be an amount or a number of rows. Say which.')
        by = by.but(measure=Aggregate("count", by.ref), ref=Ref())
    elif by.kind == "column" and not (context.is_numeric(by.ref) or context.is_date(by.ref)):
        return None
    elif by.ref.column and word.arg() == "many" and not context.is_quantity(by.ref):
        return None  # No key is "the most".
    others = [item for item in (*m.before, *m.after) if item.kind in (*NOUNS, "who")]
    if by.kind == "column" and not others and not (by.owner and m.follows("which")):
        aggregate: Any = word.kind
        return [measured(m, Aggregate(aggregate, by.ref), by, "said")]
    if by.owner and m.follows("which"):
        return [Item("table", ref=Ref(table=by.owner), tables=(by.owner,)), _rank(m, word, by)]
    return [_rank(m, word, by)]


@rule(RULES, "by=(measure|column) sort? word=(top|bottom) n=number")
def _top_after(context: Context, m: Match) -> list[Item] | None:
    return (
        [_rank(m, m["word"], m["by"])]
        if context.chinese and (m["by"].measure or context.is_quantity(m["by"].ref))
        else None
    )


@rule(RULES, "word=(top|bottom) n=number by=column")
def _top_values(context: Context, m: Match) -> list[Item] | None:
    return [_rank(m, m["word"], m["by"])] if context.is_quantity(m["by"].ref) else None


@rule(RULES, "n=number word=(top|bottom)", "word=(top|bottom) n=number?")
def _top(context: Context, m: Match) -> list[Item] | None:
    if m["word"].arg() == "first" and not m.get("n") and m.precedes("comma", "and"):
        return None
    if m.items[0].kind == "number" and (context.chinese or m.precedes("number")):
        return None
    return [_rank(m, m["word"])]


@rule(RULES, "n=number? word=(max|min) of? every=group? conds=cond* by=(measure|column)")
def _highest(context: Context, m: Match) -> list[Item] | None:
    word, by = m["word"], m["by"]
    dated = by.kind == "column" and context.is_date(by.ref)
    if by.kind == "column" and not (
        context.is_quantity(by.ref) or dated or (context.is_numeric(by.ref) and word.arg() == "")
    ):
        return None
    if word.arg() not in (*_RANKED, "length", "age", "price") and not (
        dated and word.arg() == "date"
    ):
        return None
    if dated and word.arg() == "age":
        word = word.but(kind="min" if word.kind == "max" else "max")
    linked = m.follows("have", "that", "rel", "verb", "is", "prep", "who", "table", "by")
    pairs = zip((Item("start"), *m.before), m.before, strict=False)
    named = any(
        item.kind in (*NOUNS, "who") and before.kind not in ("each", "by", "per")
        for before, item in pairs
    )
    linked = linked and not (m.follows("is") and len(m.before) > 1 and m.before[-2].kind == "ask")
    if by.measure or m.get("n") or word.values or (named and linked) or m.precedes("table"):
        buckets = [item.but(kind="column") for item in m.all("every")]
        return [*m.all("conds"), _rank(m, word, by), *buckets]
    aggregate: Any = word.kind
    return [
        *m.all("conds"),
        *m.all("every"),
        measured(m, Aggregate(aggregate, by.ref), by, "said"),
    ]


def _named_elsewhere(context: Context, m: Match, name: str) -> Measure | None:
    """The best rated shops "with their average score" are ranked by that score."""
    measures = (b.measure for a, b in pairwise(m.after) if a.kind == "its" and b.measure)
    if name not in load("planner_names")["classes"]:
        return None
    fitting = (
        m for m in measures if (a := aggregate_in(m)) and context.schema.in_class(a.of, name)
    )
    return next(fitting, None)


@rule(RULES, "n=number? word=(max|min) poss? m=number? distinct? conds=cond* noun=(table|column)")
def _superlative(context: Context, m: Match) -> list[Item] | None:
    word, noun, conds = m["word"], m["noun"], m.all("conds")
    name, limit = word.arg(), _limit(m.get("n") or m.get("m"))
    rank = _rank(m, word, limit=limit)
    if name == "many" and not context.chinese:
        filters = tuple(item.filter for item in conds if item.filter)
        counted = limited(count_of(context.things(noun) or noun.ref), filters)
        return [rank.but(measure=counted, tables=noun.tables)]
    explained = any(item.kind in ("by", "sort") for item in m.after) and name in (
        "",
        "sales",
        "takings",
        "common",
    )
    explained = explained or (
        [item.kind for item in m.after[:2]] == ["by", "column"]
        and context.is_quantity(m.after[1].ref)
    )
    if name and not explained and (by := _named_elsewhere(context, m, name)):
        return [rank.but(measure=by), *conds, noun]
    if name == "common" and not explained:
        if noun.kind == "table":
            rank = rank.flagged("common")
        elif not (noun.owner or noun.tables):
            raise Refusal(f'It does not say what makes a {noun.text} the "{word.text}". Name it.')
        else:
            table = noun.owner or noun.tables[0]
            rank = rank.but(measure=Aggregate("count", Ref(table=table))).flagged("common")
    elif name in ("sales", "takings") and not explained:
        rank = rank.but(measure=context.best_selling() if name == "sales" else context.takings())
    elif (
        not explained
        and not name
        and noun.kind == "table"
        and context.schema.times.is_event(noun.ref.table)
    ):
        worth = context.worth(noun.ref.table)
        rank = (
            rank.but(ref=worth.of, tables=noun.tables)
            if isinstance(worth, Aggregate) and worth.of.table == noun.ref.table
            else rank.but(measure=worth)
        )
    elif not explained and (name or not (context.partial or _says_by_what(m))):
        ref, reverse = context.concept(name, noun.tables[:1])
        rank = rank.but(ref=ref, descending=rank.descending != reverse, tables=(ref.table,))
    return [rank, *conds, noun]


def _says_by_what(m: Match) -> bool:
    return any(
        item.measure or item.kind in ("change", "attainment") for item in (*m.before, *m.after)
    )


@rule(RULES, "n=number? word=(max|min)")
def _superlative_alone(context: Context, m: Match) -> list[Item] | None:
    """Which employee is the oldest; which product sold the most."""
    word = m["word"]
    tables = tables_named(m.before)
    if word.arg() in _RANKED:
        if m.follows("table") and "trade" in m.before[-1].flags:
            return [_rank(m, word, measure=None if m.precedes("by") else context.units())]
        return [_rank(m, word)] if context.partial or "of_change" in word.flags else None
    if word.arg() in ("sales", "takings") and any(item.kind == "which" for item in m.before):
        measure = context.best_selling() if word.arg() == "sales" else context.takings()
        return [_rank(m, word, measure=measure)]
    if (
        len(tables) != 1
        or word.arg() in ("common", "sales", "takings")
        or m.follows("comma", "and")
    ):
        return None
    ref, reverse = context.concept(word.arg(), tables[:1])
    return [
        _rank(m, word, ref=ref, tables=(ref.table,), descending=(word.kind == "max") != reverse)
    ]


@rule(RULES, "rank=rank poss n=number", "(prep|ask)? n=number")
def _how_many_rows(context: Context, m: Match) -> list[Item] | None:
    """In a reply, a number alone is a new limit."""
    alone = all(item.kind in ("stop", "comma", "and", "ask") for item in (*m.before, *m.after))
    if context.voice != "reply" or not (m.get("rank") or alone):
        return None
    return [(m.get("rank") or m.made("limit")).but(limit=_limit(m["n"]))]


@rule(RULES, "word=which n=number")
def _which_few(context: Context, m: Match) -> list[Item] | None:
    ranks = any(item.kind == "rank" and item.limit is None for item in m.after)
    if context.voice != "reply" or not ranks or m.precedes(*NOUNS, "cond"):
        return None
    return [m["word"], m["n"].but(kind="limit", limit=_limit(m["n"]))]


@rule(RULES, "n=number conds=cond* noun=(table|column)")
def _so_many_rows(context: Context, m: Match) -> list[Item] | None:
    if not any(item.kind == "rank" and item.limit is None for item in (*m.before, *m.after)):
        return None
    return [m["n"].but(kind="limit", limit=_limit(m["n"])), *m.all("conds"), m["noun"]]
