"""A follow-up's period, counted from that of the question before it."""

from ttgraph.conversation.following.wording import FILE, Wording, is_filler
from ttgraph.language.periods import Period, find_periods
from ttgraph.language.periods.period import add_months
from ttgraph.language.wordlists import load
from ttgraph.sql.leaning.edits import fixed, period_of
from ttgraph.sql.leaning.findings import Unclear
from ttgraph.sql.planner.plan import Plan, Span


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
    return _named(plan, old, wording) if old and not compares else plan


def _moved(old: Period | None, grain: str, step: int) -> Period:
    if old and grain in (old.grain, "period"):
        return old.moved(step)
    if old and grain == "year":
        return _years_on(old, step)
    raise Unclear(f"The last question was not about one {grain}. Name the period.")


def _years_on(old: Period, years: int) -> Period:
    start, end = add_months(old.start, 12 * years), add_months(old.end, 12 * years)
    return Period(start, end, old.grain, old.fiscal_year_start)


def _named(plan: Plan, old: Period, wording: Wording) -> Plan:
    """ "March" is in the old period's year, and after "Q2 2024", "2023" is Q2 2023."""
    occasion = wording.reader.occasion
    year = Period.around(old.start, "year", old.fiscal_year_start)
    clock = (occasion.as_of, occasion.fiscal_year_start)
    mentions = find_periods(wording.rest, *clock)
    if len(mentions) != 1 or mentions[0].bound != "in":
        return plan
    [mention] = mentions
    new = mention.period
    if mention.yearless:
        years = year.start.year - Period.around(new.start, "year", old.fiscal_year_start).start.year
        new = _years_on(new, years)
    elif new.grain == "year" and old.grain in ("month", "quarter", "half") and new != year:
        if not wording.take_words("whole_period"):
            new = _years_on(old, new.start.year - year.start.year)
    elif not (
        mention.bare and is_filler(wording.rest[: mention.start] + wording.rest[mention.end :])
    ):
        return plan
    # Taking the words for a whole year may have moved the mention.
    [mention] = find_periods(wording.rest, *clock)
    wording.rest = f"{wording.rest[: mention.start]} {wording.rest[mention.end :]}"
    return plan.but(period=fixed(new))
