"""Reads the parts of a request that hold for all of it: its period, comparison and share."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ttgraph.plans import Terms
from ttgraph.plans.plan import Comparison, Filter, Span
from ttgraph.reading.context import Context
from ttgraph.reading.items import Item
from ttgraph.semantics import Ambiguity, Ref, Refusal


def of_kind(items: Sequence[Item], *kinds: str) -> list[Item]:
    return [item for item in items if item.kind in kinds]


@dataclass
class Timing:
    period: Span | None = None
    time: Ref | None = None
    comparison: Comparison | None = None
    filters: list[Filter] = field(default_factory=list)
    """Periods on further dates."""
    several: tuple[Span, ...] = ()
    """Periods to show side by side."""


def timing(context: Context, items: Sequence[Item]) -> Timing:
    periods = of_kind(items, "period")
    found = Timing()
    dates = list(
        dict.fromkeys(item.ref for item in of_kind(items, "time", "period") if item.tables)
    )
    if len(periods) > 1 and dates and not of_kind(items, "change", "versus"):
        extra = [item for item in periods[len(dates) == len(periods) :] if item.tables]
        if any(item.kind == "or" for item in items) and len(dates) == 1:
            return Timing(
                Span(bound="ever"),
                filters=[
                    Filter(on=dates[0], op="during", values=tuple(p.spans[0] for p in periods))
                ],
            )
        found.filters = [Filter(on=item.ref, op="during", values=item.spans[:1]) for item in extra]
        periods = [item for item in periods if item not in extra]
        dates = [item.ref for item in periods if item.tables]
    if len(dates) > 1:
        raise Refusal("It names two dates for one period.")
    found.time = dates[0] if dates else None
    spans = list(dict.fromkeys(item.spans[0] for item in periods))
    if of_kind(items, "change", "versus", "shift", "earlier") or _over(items):
        _compare(context, items, periods, found)
    elif len(spans) > 1:
        found.period, found.several = Span(bound="ever"), tuple(spans)
    elif spans:
        found.period = spans[0]
        # Month by month "through 2025" is in that year, and not up to its end.
        if periods[0].text.lower().startswith("through ") and any(i.ref.grain for i in items):
            found.period = spans[0].but(bound="in")
    if found.period is None and of_kind(items, "ever", "now"):
        dated = of_kind(items, "now") and context.occasion.period
        found.period = Span() if dated or of_kind(items, "now") else Span(bound="ever")
    return found


def _over(items: Sequence[Item]) -> bool:
    return any(a.kind == "cmp" and b.kind == "period" for a, b in itertools.pairwise(items))


def _compare(context: Context, items: Sequence[Item], periods: list[Item], found: Timing) -> None:
    changes, shifts = of_kind(items, "change"), of_kind(items, "shift", "earlier")
    if not (changes or shifts or periods):
        raise Refusal("It does not say which periods to compare.")
    spans = [item.spans[0] for item in periods]
    bucketed = any(item.ref.grain for item in items)
    if len(periods) == 1 and len(periods[0].spans) == 3 and not shifts and not bucketed:
        spans = list(periods[0].spans[1:])
    terms = Terms(context.schema, context.occasion)
    shift: Any = shifts[0].arg() if shifts else ""
    grain = shifts[0].arg(1) if shifts else ""
    base = None
    if len(spans) > 2 or len({item.arg() for item in shifts}) > 1:
        raise Refusal("It compares more than two periods. Ask for each comparison apart.")
    relative = [
        span for span in spans if span.phrase.startswith("last ") and span.phrase.count(" ") == 1
    ]
    against = bool(periods) and any(
        i.kind in ("versus", "cmp") or i.text.lower() in ("from", "over", "on")
        for i in items[max(0, items.index(periods[-1]) - 2) : items.index(periods[-1])]
    )
    if relative and not shifts and spans[-1] == relative[-1] and against:
        grain = spans.pop().phrase.removeprefix("last ")
        shift, grain = ("year", "") if grain == "year" else ("previous", grain)
    elif len(spans) == 2:
        spans.sort(key=lambda span: terms.period(span).start, reverse=True)
        base = spans.pop()
    elif spans and against and not shifts:
        base = spans.pop()
    elif not changes and not shifts:
        raise Refusal("It does not say which periods to compare.")
    found.period = spans[0] if spans else None
    if grain and not bucketed and (found.period or context.occasion.period):
        current = terms.period(found.period or Span())
        if current.grain != grain:
            raise Ambiguity(
                f"{current.label()} is not one {grain}. Name a {grain}, or ask by {grain}."
            )
    found.comparison = Comparison(shift=shift, base=base, show=_shown(items, changes))


def _shown(items: Sequence[Item], changes: list[Item]) -> Any:
    said = {item.arg() for item in changes}
    if "direction" in said:
        return "direction"
    if "percent" in said or of_kind(items, "share", "rate"):
        return "percent"
    if "amount" in said:
        return "amount"
    if "growth" in said:
        much = any(item.kind in ("much", "many") for item in items)
        return "amount" if much else "percent"
    if changes:
        return (
            "amount" if not of_kind(items, "shift") or of_kind(items, "much", "many") else "percent"
        )
    if of_kind(items, "versus"):
        return "all"
    return "previous" if of_kind(items, "earlier") else "percent"


def share_part(items: Sequence[Item], conds: list[Item], *, grouped: bool) -> list[Item]:
    """The conditions that set a share's part off from its whole."""
    marker = next(iter(of_kind(items, "makes_up")), None) or of_kind(items, "share", "rate")[0]
    before = [item for item in conds if item.start < marker.start]
    after = [item for item in conds if item.start > marker.start]
    verbs = [
        i for i in of_kind(items, "verb", "rel", "is", "have", "that") if i.start > marker.start
    ]
    following = [item for item in items if item.start > marker.start]
    if before and marker.kind == "rate":
        return before[-1:]
    if before:
        within = [
            i
            for i in of_kind(items, "prep", "that")
            if i.text in ("中", "里", "其中") and i.start < marker.start
        ]
        part = [item for item in before if not within or item.start > within[-1].start]
        # In 官网订单在全部订单里占多少 the whole comes second.
        part = part or before * (len(before) == 1 and any(i.text == "在" for i in items[1:]))
        if len(part) > 1 and marker.kind != "makes_up" and not of_kind(items, "poss"):
            raise _unclear()
        return part if not grouped or marker.kind != "makes_up" or len(part) == 1 else []
    if verbs and (part := [item for item in after if item.start > verbs[0].start]):
        return part
    if len(following) > 1 and following[1] in after:
        return [following[1]]
    if grouped:
        return []
    if len(after) > 1:
        raise _unclear()
    return after


def _unclear() -> Refusal:
    return Ambiguity(
        'It is not clear which condition is the part. Write "A\'s share of revenue in B".'
    )
