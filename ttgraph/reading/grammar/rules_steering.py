"""Rules for the words that say how a fragment goes with another: "instead", "drop", "that one".

They are set aside in `Context.steering`, so that the rest reads as any request does.
"""

from collections.abc import Sequence
from typing import Any

from ttgraph.plans import In
from ttgraph.reading.fragment import Figure, Fragment
from ttgraph.reading.grammar.context import NOUNS, Context
from ttgraph.reading.grammar.rules_nouns import point, pointed_noun
from ttgraph.reading.linking.items import Item, Match, Rule, rule
from ttgraph.semantics import Ref, word_class

RULES: list[Rule] = []
_AFTER_A_CHANGE = ("end", "stop", "versus", "prep", "shift", "share", "between", "by", "is")
_THING = "(value|cond|column|table|measure|period|grain|every|share|change|shift|totals|avg|sum)"


def _drop(context: Context, items: Sequence[Item]) -> None:
    old = context.steering.dropped or Fragment()
    for item in items:
        grain: Any = item.arg() if item.kind in ("grain", "every") else None
        if item.kind == "value" or item.filter:
            old = old.but(conditions=(*old.conditions, item.filter or In(item.ref, item.values)))
        elif item.measure:
            old = old.but(figures=(*old.figures, Figure(item.measure)))
        elif item.kind in NOUNS or grain:
            old = old.but(groups=(*old.groups, Ref(grain=grain) if grain else item.ref))
        elif item.kind in ("part", "share", "change", "shift", "totals", "period"):
            old = old.but(cues=old.cues | {item.arg() if item.kind == "part" else item.kind})
    context.steering = context.steering.but(dropped=old)


@rule(RULES, f"parted old=({_THING}+) out", "out")
def _taken_out(context: Context, m: Match) -> list[Item] | None:
    """ "Take California out" leaves it out, and "break it out" only goes on to "by"."""
    if m.has("parted"):
        return [m.items[0].but(kind="drop"), *m.all("old")]
    return [] if any(i.text.lower() in ("break", "split") for i in m.before) else None


@rule(RULES, "no comma")
def _correcting(context: Context, m: Match) -> list[Item] | None:
    if context.voice != "reply" or m.before:
        return None
    context.cue("instead")
    return []


@rule(RULES, "(the|piece)? n=number noun=(one|piece|pointer|table|column)* poss?")
def _nth_row(context: Context, m: Match) -> list[Item] | None:
    """The second one, the third country, 第二个."""
    place = m["n"]
    if (
        context.voice != "reply"
        or "ordinal" not in place.flags
        or m.precedes("max", "min", "percentile")
    ):
        return None
    noun = next((item.ref for item in m.all("noun") if item.kind in NOUNS), None)
    return point(context, m.made("row").text, noun, place.values[0] - 1)


@rule(RULES, "sort n=number", "word=(soft|bare|count) n=number")
def _numbered_row(context: Context, m: Match) -> list[Item] | None:
    """Number two."""
    place = m["n"].values[0]
    if (
        context.voice != "reply"
        or not m.get("word")
        or not isinstance(place, int)
        or not 0 < place < 100
    ):
        return None
    return point(context, m.made("row").text, None, place - 1)


@rule(RULES, "word=row (table|column|one)? poss?", "word=(top|min) (one|pointer) poss?")
def _row(context: Context, m: Match) -> list[Item] | None:
    word = m["word"]
    if m.has("pointer") and not m.items[1].text.lower().startswith("of "):
        return None
    if word.kind == "min" and word.arg() != "date":
        return None
    return point(context, word.text, None, int(word.arg()) if word.kind == "row" else 0)


@rule(RULES, "word=(max|min) poss? one (table|column)? poss?", "one have word=(max|min) measure?")
def _extreme_row(context: Context, m: Match) -> list[Item] | None:
    if m["word"].arg() not in ("", "many", "common") or m.follows("which"):
        return None
    return point(context, m.made("row").text, None, m["word"].kind)


@rule(RULES, "word=pointer number? piece? noun=(table|column|measure|grain)?")
def _pronoun(context: Context, m: Match) -> list[Item] | None:
    word, noun = m["word"], m.get("noun")
    which = "many" if m.has("number") else word.arg()
    if m.has("number") and (m.precedes("max", "min", "top", "bottom") or word.arg() == "one"):
        return [*point(context, word.text, None, word.arg()), *m.items[1:]]  # His three best.
    named = [item for item in m.before if item.kind in NOUNS and not context.is_quantity(item.ref)]
    is_its_subject = word.text.lower() == "they" and (
        m.follows("is", "have")
        or [item.kind for item in m.before] in (["many", "table"], ["many", "column"])
    )
    if (
        named
        and not is_its_subject
        and word.text.lower() in ("that", "their", "its", "they", "each one", "各自")
    ):
        # "Top artists, with their units" names what "their" stands for.
        return [word.but(kind="that" if which == "that" else "its"), *m.items[1:]]
    if noun and (
        which == "that" or word.text.lower() in ("those", "these", "这些", "那些", "这几个")
    ):
        return pointed_noun(context, m.made("pointer").text, noun)
    apart = [Item("is")] * bool(noun and m.follows(*NOUNS))
    return [
        *point(context, word.text, None, {"there": "one"}.get(which, which)),
        *apart,
        *m.all("noun"),
    ]


@rule(
    RULES,
    f"swap old=({_THING}+) (prep|have|cue)",
    f"(not|no) old=({_THING}+) (comma|and)+ (cue|is)*",
)
def _swapped(context: Context, m: Match) -> list[Item] | None:
    """Swap Japan for France. Not Japan, France."""
    old, new = m.all("old")[0], m.after[0] if m.after else None
    if any(item.args == ("add",) for item in (m.items[-1], *m.after[:1])):
        return list(m.items[1:]) if m.has("swap") else None  # 把毛利也加上 swaps nothing.
    alike = new and new.kind == old.kind and (m.has("comma") or m.items[-1].text.lower() == "but")
    if context.voice != "reply" or not (
        m.has("swap") or (alike and m.follows("start", "comma", "no"))
    ):
        return None
    # In 把年份改为2025 the year only says what changes.
    _drop(context, [item for item in m.all("old") if item.kind not in ("grain", "period")])
    context.cue("instead")
    return []


@rule(
    RULES,
    f"comma? rather (by|prep)? old=(({_THING}|unknown|soft|money|absolute)+)",
    f"new={_THING} comma not by? old=({_THING}+)",
)
def _instead_of(context: Context, m: Match) -> list[Item] | None:
    new = m.get("new")
    alike = new and (new.kind == m["old"].kind or {new.kind, m["old"].kind} <= {"sum", "avg"})
    if context.voice != "reply" or not (m.has("rather") or alike):
        return None
    _drop(context, [item for item in m.all("old") if item.kind != "period"])
    context.cue("instead")
    return m.all("new")


@rule(RULES, "comma? (and|cue)? beyond prep? old=((value|cond)+) (table|column)?")
def _not_just(context: Context, m: Match) -> list[Item] | None:
    """ "Not just members" lifts that condition, and does not turn it round."""
    if context.voice != "reply" or not m.precedes("end", "stop"):
        return None
    _drop(context, m.all("old"))
    context.cue("instead")
    return []


@rule(RULES, "(part|grain) word=cue")
def _relabelled(context: Context, m: Match) -> list[Item] | None:
    """年份改为2025 changes the year, and asks for no breakdown by year."""
    return [m["word"]] if m["word"].arg() == "instead" and context.chinese and m.after else None


@rule(
    RULES,
    f"(drop|not|no) (by|some)? old=({_THING}* poss? part+)",
    "drop by? old=((column|table|measure|grain|every|share|change|shift|totals)+)",
    "(not|no) old=(measure|share|totals)",
)
def _dropping(context: Context, m: Match) -> list[Item] | None:
    old = m.all("old")
    if context.voice != "reply" or m.precedes(
        "value", "cmp", "prep", "that", "have", "cond", "between", "is"
    ):
        return None
    if not m.has("drop", "part") and (m.follows(*NOUNS, "have") or m.precedes("poss")):
        return None
    named = [item for item in old if item.kind not in ("part", "poss")]
    parts = [item for item in old if item.kind == "part"]
    is_dated = (
        any(item.kind in ("grain", "period") for item in named)
        and parts
        and parts[0].arg() == "conditions"
    )
    _drop(context, [parts[0].but(args=("period",))] if is_dated else named or parts[:1])
    return []


@rule(RULES, "word=drop")
def _leaving_out(context: Context, m: Match) -> list[Item]:
    return [m["word"].but(kind="not")]


@rule(RULES, "(prep|of)? noun=(column|table)")
def _all_of_them(context: Context, m: Match) -> list[Item] | None:
    """ "For all countries" lifts the condition on the country."""
    noun = m["noun"]
    is_whole = any(
        item.kind in ("share", "makes_up", "list", "count", "many")
        for item in (*m.before, *m.after)
    )
    if (
        "all" not in noun.flags
        or (is_whole and not m.follows("comma"))
        or context.is_quantity(noun.ref)
    ):
        return None
    is_an_afterthought = m.follows("comma") and m.precedes("end", "stop")
    ends = m.precedes("end", "stop", "comma", "cue", "and", "poss", "prep", "period")
    if not (is_an_afterthought or (ends and context.partial and context.voice != "request")):
        return None
    _drop(context, [noun])
    context.cue("all")
    return []


@rule(RULES, "word=worth")
def _their_worth(context: Context, m: Match) -> list[Item] | None:
    """After a count, 换成金额 asks what those rows are worth."""
    names = any(item.tables for item in (*m.before, *m.after))
    if context.voice != "reply" or names or m["word"].text.lower() not in word_class("vague"):
        return None
    context.cue("worth")
    return []


@rule(RULES, "word=(step|widen)")
def _stepping(context: Context, m: Match) -> list[Item]:
    """After "vs" the year before is a base. Alone, it is the period to ask about."""
    word, grain = m["word"], m["word"].args[-1]
    compares = any(item.kind in ("versus", "change", "cmp") for item in (*m.before, *m.after))
    if word.arg() == "-1" and compares:
        return [
            word.but(kind="earlier", args=("year",) if grain == "year" else ("previous", grain))
        ]
    if word.kind == "widen" and (m.precedes("period", "of") or m.follows("period")):
        context.cue("whole")
    else:
        context.cue(":".join((word.kind, *word.args)))
    return []


@rule(RULES, "word=(cue|one|swap|bare|total|rest)")
def _cue(context: Context, m: Match) -> list[Item] | None:
    word = m["word"]
    if word.text.lower() == "bring in" and any(i.kind in ("ask", "much") for i in m.before):
        return None
    if word.kind == "total" and m.precedes("measure", "column", "table", "count", "of"):
        return None
    if word.kind == "bare" and m.follows("change"):
        return None if word.text.lower() in ("amount", "金额") else []
    is_a_figure = word.text.lower() in ("value", "amount", "金额", "总额", "数量", "人数", "家数")
    if word.kind == "bare" and is_a_figure and any(map(context.things, (*m.before, *m.after))):
        return None  # "Order value" is not the number of orders.
    if word.kind == "swap" and ("definite" in word.flags or m.precedes(*_AFTER_A_CHANGE)):
        return None
    if word.kind in ("bare", "total", "rest") and not context.partial:
        return None
    if word.kind in ("bare", "total", "rest"):
        context.cue(word.kind)
    elif word.kind == "swap" or word.arg():
        context.cue(word.arg() or "instead")
    return []
