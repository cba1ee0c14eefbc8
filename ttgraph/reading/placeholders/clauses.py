"""What one clause of running text says: the values that it is about, a period, a base, a measure.

Prose has words that mean nothing to the data, so it is scanned, and not parsed as a request is.
"""

from collections.abc import Sequence
from functools import reduce
from itertools import pairwise
from typing import Any

from ttgraph.plans import Aggregate, Condition, In, Measure, Span, home_of
from ttgraph.reading.building import days_of
from ttgraph.reading.conditions import Conditions, negated, overlaid, widened
from ttgraph.reading.fragment import Figure, Fragment, merge
from ttgraph.reading.grammar.assembly import assembled
from ttgraph.reading.grammar.clauses import in_the_report, of_kind, step_named
from ttgraph.reading.grammar.context import Context
from ttgraph.reading.grammar.outputs import bare_measure
from ttgraph.reading.linking.items import Item
from ttgraph.reading.linking.tokens import grammar, key_of
from ttgraph.reading.linking.values import FEW
from ttgraph.reading.measures import sole_sum_of
from ttgraph.reading.parameters import parameter_test
from ttgraph.reading.placeholders.place import Place
from ttgraph.reading.reasons import Unclear
from ttgraph.semantics import Ref, Refusal, word_class

Items = Sequence[Item]
NAMES = ("value", "cond", "param")
LINKS = (
    "prep",
    "of",
    "poss",
    "have",
    "is",
    "the",
    "filler",
    "money",
    "piece",
    "that",
    "which",
    "plain",
    "verb",
    "takings",
    "rel",
    "trade",
    "serving",
    "share",
    "points",
    "soft",
    "bare",
    "only",
    "numbering",
    "paying",
)
"""Kinds that only tie a figure to the words beside it."""
_THINGS = ("table", "column", "measure")
_VERBS = (
    "verb",
    "spend",
    "takings",
    "trade",
    "is",
    "have",
    "plain",
    "rel",
    "change",
    "serving",
    "unknown",
)
_SETTING_ASIDE = ("aside", "versus", "cmp")
_MODIFIERS = (
    "avg",
    "median",
    "count",
    "stage",
    "worth",
    "per",
    "churn",
    "retention",
    "table",
    "grain",
    "every",
    "distinct",
)
_TIMES = ("period", "earlier", "now", "ever")


def clauses(items: Items) -> list[list[Item]]:
    """Cut at punctuation. The mark opens the clause after it."""
    found: list[list[Item]] = [[]]
    for item in items:
        if item.kind in ("comma", "stop") and item.text not in ("、", "/", "-"):
            found.append([])
        found[-1].append(item)
    return found


def only(items: Items, *kinds: str) -> bool:
    return all(item.kind in (*LINKS, "comma", "stop", *kinds) for item in items)


def lifts(items: Items) -> bool:
    """Whether they speak of everything: "overall", "across all"."""
    every = any(a.kind in ("prep", "overall") and b.kind == "all" for a, b in pairwise(items))
    return bool(of_kind(items, "overall")) or every


def trailing(items: Items) -> list[Item]:
    """The start of a clause, as far as it is about the figure before it: "units in Peru"."""
    for at, item in enumerate(items):
        listed = (
            item.kind == "and"
            and 0 < at < len(items) - 1
            and items[at - 1].ref == items[at + 1].ref != Ref()
        )
        if item.kind in ("and", "or", "turn", "within", "out_of", *_SETTING_ASIDE) and not listed:
            return list(items[:at])
    return list(items)


def conditions_in(items: Items, place: Place, near: Fragment, *, leads: bool = False) -> Conditions:
    """`leads` says that a figure follows, which is then Peru's in "led by Peru, with"."""
    found: list[Condition] = []
    aside = min((item.start for item in of_kind(items, *_SETTING_ASIDE)), default=None)
    closed = max((item.start for item in of_kind(items, "aside") if item.arg()), default=-1)
    for at, item in enumerate(items):
        test = _test(items, at, place, near)
        owns = leads and _owns_what_follows(items[at + 1 :], item)
        is_aside = item.start < closed or (aside is not None and closed < aside < item.start)
        if test is None or (is_aside and not owns):
            continue
        denied = of_kind(items[:at], "not", "no") or of_kind(items[at + 1 : at + 3], "besides")
        test = widened(found, negated(test, bool(denied)))
        found = list(overlaid(found, [test]))
    return tuple(found)


def _owns_what_follows(rest: Items, name: Item) -> bool:
    rest = [item for item in rest if item.ref != name.ref]
    if of_kind(rest[:2], "poss", "which", "that", "have"):
        return only(rest, *_THINGS)
    return only(rest) and not of_kind(
        rest, "verb", "takings", "trade", "serving", "filler", "plain"
    )


def _test(items: Items, at: int, place: Place, near: Fragment) -> Condition | None:
    item = items[at]
    if item.kind == "param":
        return parameter_test(place.schema, item.arg(), place.occasion)
    if item.kind == "value":
        return In(item.ref, item.values) if _is_meant(items, at, place, near) else None
    describes = of_kind(items[at + 1 : at + 2], "table", "measure") or of_kind(
        items[at - 1 : at], "is"
    )
    describes = describes or of_kind(items[at + 1 : at + 2], *_VERBS) * ("plural" in item.flags)
    if item.kind == "column" and describes and (truth := place.context().truth(item.ref)):
        return In(item.ref, truth[:1])
    return item.filter if item.kind == "cond" else None


def _is_meant(items: Items, at: int, place: Place, near: Fragment) -> bool:
    """Whether prose means a stored value, for titles and labels are ordinary words too."""
    value, written, schema = items[at], items[at].text, place.schema
    if [item.text.lower() for item in items[at + 1 : at + 2]] == ["us"]:
        return False  # "Clients paid us" tells what happened, and picks no status.
    if not written.isascii():
        # 已完成全年目标的 is about the target, though some status is 已完成.
        rest = [
            item for item in items[at + 1 :] if item.kind not in ("period", "all", "whole_year")
        ]
        if written.startswith("已") and any(map(place.context().is_target, rest[:1])):
            return False
        return not {tag[0] for tag in grammar("prose").get(key_of(written))} & {"plain", "verb"}
    if only([item for item in items if item is not value], "title"):
        return True
    column = schema.plain(value.ref)
    is_ordinary = bool(grammar("prose").get(key_of(written)))
    if is_ordinary and not at and written.lower() not in [str(v).lower() for v in value.values]:
        return False  # "Goods" are not the rating "good".
    is_a_name = written != written.lower() and (at > 0 or (value.cost < 0.5 and not is_ordinary))
    homes = [home_of(schema, measure) for measure in near.measures[:1]]
    # Each sale has one genre, but no playlist.
    describes = all(schema.joins.is_above(value.tables[0], home) for home in homes)
    if not (is_a_name or " " in written or describes or value.ref.defined):
        return False
    if column and len(schema.sample(*column).values) > FEW:
        return (
            " " in written
            or is_a_name
            or (written in value.values and not grammar("prose").get(key_of(written)))
        )
    # "Store" is meant in "store orders" and "in store", but not in "the store did well".
    following = items[at + 1].kind if at + 1 < len(items) else "end"
    before = [item for item in items[:at] if item.kind != "filler"][-1:]
    linked = bool(of_kind(before, "prep", "is", "of", "not", "and", "by", "have"))
    is_verb = written.endswith("ed") and following in ("end", "plain")
    acts = (
        following in _VERBS and not is_ordinary and not of_kind(items[max(at - 1, 0) : at], "the")
    )
    return written != written.lower() or following in _THINGS or linked or is_verb or acts


def time_in(items: Items, place: Place, *, leads: bool = False) -> Fragment | None:
    """The period that the clause's figures are for, or their step back. A base is neither."""
    report, found = place.occasion.period, list[Fragment]()
    for at, item in enumerate(items):
        before, after = [i for i in items[:at] if i.kind != "the"], items[at + 1 :]
        if item.kind not in _TIMES or ("bare" in item.flags and not _is_surely_a_time(item, after)):
            continue
        owns = leads and _owns_what_follows(after, item) and bool(of_kind(after, "poss"))
        changed = of_kind(before, "change") and before[-1].text.lower() in ("on", "from", "over")
        if (
            of_kind(before[-2:], *_SETTING_ASIDE) or changed or of_kind(after, "versus")
        ) and not owns:
            continue
        if _dates_a_name(after):
            continue
        if before and before[-1].text.lower() == "into":
            continue  # What is carried into June is May's.
        if of_kind(before, "change") and item.spans and item.spans[0].bound == "since":
            continue
        if item.kind == "now" and item.arg() not in ("", report and report.grain):
            continue
        span = in_the_report(item.spans[0], report) if item.spans else Span()
        step: Any = item.arg() if item.kind == "earlier" else step_named(item)
        if (
            step
            and report
            and (item.kind == "earlier" or step == "year" or span.phrase == f"last {report.grain}")
        ):
            found.append(Fragment(figures=(Figure(back=step),)))
        elif item.kind == "ever":
            found += [Fragment(period=Span(bound="ever"))] * _is_all_time(item)
        else:
            found.append(
                Fragment(period=Span() if days_of(span, place.occasion) == report else span)
            )
    periods = {each.period for each in found} - {None, Span()}
    if len(periods) > 1:
        raise Unclear("several_periods", final=True)
    return reduce(merge, sorted(found, key=lambda f: f.period in periods)) if found else None


def _dates_a_name(after: Items) -> bool:
    """3月新开的观前街店 says when the shop opened, and not when its figure is for."""
    at = next((at for at, item in enumerate(after[:5]) if item.text == "的"), 0)
    is_a_deed = at and not any(item.measure or item.kind in NAMES for item in after[:at])
    return bool(is_a_deed and of_kind(after[at + 1 : at + 2], "value", "echo"))


def _is_surely_a_time(item: Item, after: Items) -> bool:
    """A lone "May" or "2023" is one in "May sales", and a quantity in "2000 customers"."""
    if len(item.spans) > 1 and not of_kind(after[:1], "table", "unit", "unknown", "text"):
        return True
    if [word.text for word in after] in ([":"], ["："]):
        return True
    return bool(of_kind(after[:1], "measure", "poss", "title", "is")) or (
        not after and "yearless" in item.flags
    )


def _is_all_time(item: Item) -> bool:
    # "So far" and "to date" only say that the period may not be over.
    return key_of(item.text)[-1] in ("time", "lifetime", "year") or "以来" in item.text


def bases_in(items: Items, place: Place) -> list[Figure]:
    """Each thing that a change may be measured against, in order."""
    found, context = [], place.context()
    for at, item in enumerate(items):
        step: Any = item.arg() if item.kind in ("shift", "earlier") else step_named(item)
        linked = [i for i in items[:at] if i.kind != "the"][-1:]
        against = of_kind(linked, "versus", "cmp", "aside") or [
            i for i in linked if i.text.lower() in ("on", "from", "over", "与", "和")
        ]
        if step:
            unit = item.arg(1) or (item.spans[0].phrase.split()[-1] if item.spans else "")
            found.append(Figure(base=step, grain="" if step == "year" else unit))
        elif item.kind == "opening" and against:
            base: Any = Span("last year") if item.arg() == "year" else "previous"
            found.append(Figure(base=base, edge="closing", grain=item.arg() * (base == "previous")))
        elif context.is_target(item):
            found.append(Figure(base="target", budget=item.measure))
        elif item.kind == "period" and against:
            found.append(Figure(base=item.spans[0].but(bound="in")))
        elif item.kind == "value" and of_kind(linked, "versus", "cmp", "aside"):
            raise Unclear("against_a_value", item.text, final=True)
    return found


def measure_in(items: Items, place: Place, *, nouns: bool = False) -> Measure | None:
    """The one measure that the words name. With `nouns`, a table's name asks for its count."""
    context = place.context()
    named = [
        at for at, item in enumerate(items) if item.kind in _THINGS and not context.is_target(item)
    ]
    named = [at for at in named if items[at].text.lower() not in word_class("targets")]
    named = [at for at in named if "verb" not in items[at].flags and not _names_a_value(items, at)]
    measures = [at for at in named if items[at].measure]
    if not measures and not (nouns and named):
        return None
    first, last = min(measures or named), max(measures or named)
    while first and items[first - 1].kind in _MODIFIERS:
        first -= 1
    while last + 1 < len(items) and items[last + 1].kind in _MODIFIERS:
        last += 1
    if _is_qualified(items[:first], items[last + 1 :]):
        return None
    try:
        said = assembled(
            context, [item for item in items[first : last + 1] if item.kind not in NAMES]
        )
        return sole_measure(said, context)
    except Refusal:
        return None


def _names_a_value(items: Items, at: int) -> bool:
    """In "the Web channel", the channel is no measure."""
    return items[at].kind == "column" and bool(of_kind(items[max(at - 1, 0) : at + 2], "value"))


def _is_qualified(before: Items, after: Items) -> bool:
    """Whether an unknown word narrows a measure, as in "refunded revenue" and "revenue lost"."""
    if before and before[-1].kind in ("unknown", "text"):
        return before[-1].text.isascii() or before[-1].text in "已未净纯毛"
    moves = len(after) > 1 and after[1].kind in ("prep", "by")
    return (
        bool(after)
        and after[0].kind in ("unknown", "text")
        and after[0].text.isascii()
        and not moves
    )


def sole_measure(said: Fragment, context: Context) -> Measure | None:
    """Its one measure, or what its one noun stands for: orders are counted, and freight summed."""
    if said.measures or len(said.nouns) != 1 or not isinstance(noun := said.nouns[0], Ref):
        return said.measures[0] if len(said.measures) == 1 else None
    item = next((i for i in said.words if i.ref == noun), Item("table", ref=noun))
    if context.is_quantity(noun):
        is_additive = context.schema.is_additive(noun)
        return Aggregate("sum", noun) if is_additive else sole_sum_of(context.schema, noun, "avg")
    is_things = item.kind == "table" or {"things", "plural"} <= item.flags
    return bare_measure(context, item) if is_things and noun.table else None
