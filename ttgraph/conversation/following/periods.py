"""A follow-up's period, counted from that of the question before it."""

from ttgraph.conversation.following.wording import FILE, Wording, is_filler
from ttgraph.language import Period, PeriodMention, add_months, expression, find_periods, load
from ttgraph.plans.plan import Comparison, Plan, Span
from ttgraph.reading import Unclear, fixed, period_of
from ttgraph.semantics import Ref


def with_period(plan: Plan, wording: Wording) -> Plan:
    """`plan` in the period that `wording` gives by reference to the old one."""
    occasion = wording.reader.occasion
    old = period_of(plan.period, occasion)
    if wording.take_words("all_time"):
        return plan.but(period=Span(bound="ever"), comparison=None)
    wording.take(wording.find("same_period"))
    compares = wording.find("comparing") is not None
    for form, step in (("earlier_period", -1), ("later_period", 1)):
        if (found := wording.find(form)) and not (compares and step < 0):
            wording.take(found)
            unit = next(filter(None, found.groups())).lower()
            return plan.but(period=fixed(_moved(old, load(FILE)["grains"].get(unit, unit), step)))
    if old and (whole := wording.find("widening")):
        wording.take(whole)
        grain = "quarter" if whole["quarter"] else "year"
        return plan.but(period=fixed(Period.around(old.start, grain, old.fiscal_year_start)))
    mentions = find_periods(wording.rest, occasion.as_of, occasion.fiscal_year_start)
    if len(mentions) != 1 or mentions[0].bound != "in":
        return plan
    if mentions[0].phrase and wording.says("same_stretch"):
        return plan  # "The same month last year" is the reader's.
    return _with_the_named(plan, old, mentions[0], wording)


def _with_the_named(
    plan: Plan, old: Period | None, mention: PeriodMention, wording: Wording
) -> Plan:
    lead, tail = wording.rest[: mention.start], wording.rest[mention.end :]
    against = expression("against", FILE).search(lead) if wording.find("comparing") else None
    is_alone = is_filler(f"{lead} {tail}", "whole_period", "for_comparison")
    if not is_alone and (old is None or (mention.bare and not against)):
        return plan  # It may be a quantity, or belong to another date.
    is_base = bool(against) or wording.says("for_comparison")
    new = _beside(old, mention, wording.says("whole_period"), is_base) if old else mention.period
    wording.rest = f"{lead[: against.start()] if against else lead} {tail}"
    wording.take_words("whole_period")
    wording.take_words("for_comparison")
    if is_base:
        return plan.but(comparison=Comparison(base=fixed(new)))
    if old and is_alone and wording.says("adding"):
        return _over_both(plan, old, new)
    return plan.but(period=fixed(new))


def _over_both(plan: Plan, old: Period, new: Period) -> Plan:
    """For "add 2023": one longer period, in which the two can be told apart."""
    if old.end != new.start and new.end != old.start:
        raise Unclear("The two periods do not adjoin. Ask to compare them, or ask for each.")
    has_buckets = any(group.grain for group in plan.groups) or new.grain in ("half", "range")
    groups = (
        plan.groups if has_buckets else (*plan.groups, Ref.model_validate({"grain": new.grain}))
    )
    both = Period(min(old.start, new.start), max(old.end, new.end))
    return plan.but(period=fixed(both), groups=groups)


def _moved(old: Period | None, grain: str, step: int) -> Period:
    if old and grain in (old.grain, "period"):
        return old.moved(step)
    if old and grain == "year":
        return _years_on(old, step)
    raise Unclear(f"The last question was not about one {grain}. Name the period.")


def _years_on(old: Period, years: int) -> Period:
    start, end = add_months(old.start, 12 * years), add_months(old.end, 12 * years)
    return Period(start, end, old.grain, old.fiscal_year_start)


def _year_of(period: Period) -> Period:
    return Period.around(period.start, "year", period.fiscal_year_start)


def _beside(old: Period, mention: PeriodMention, whole: bool, is_base: bool) -> Period:
    """After Q2 2024, "March" is March 2024, "2023" is Q2 2023, and so is "last year"."""
    new, year = mention.period, _year_of(old)
    if mention.yearless:
        placed = _years_on(new, year.start.year - new.start.year)
        return placed if placed.start >= year.start else _years_on(placed, 1)
    if mention.phrase == f"last {old.grain}" and (is_base or new == old):
        return old.moved(-1)
    if new.grain == "year" and old.grain in ("month", "quarter", "half") and not whole:
        if mention.phrase == "last year" and (is_base or new == year):
            return _years_on(old, -1)
        return _years_on(old, new.start.year - year.start.year) if new != year else new
    return new
