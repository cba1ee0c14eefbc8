"""The facts about a measure over time: its ends, trend, peak, low and gaps."""

import statistics
from datetime import date
from itertools import pairwise

from ttgraph.charts import is_nearly_whole, next_bucket, part_buckets, says
from ttgraph.documents.prose.facts import WHOLE
from ttgraph.documents.prose.narrator import Narrator, introduce, sign_of, tell_outlier
from ttgraph.language import Formatter
from ttgraph.sources import Field

_CLEAR_TREND = 0.7


def tell_over_time(narrator: Narrator, by_day: dict[date, float], time: Field, things: str) -> None:
    grain, by_day = time.grain or "day", dict(by_day)
    labels = {day: _time_label(day, time, narrator.formatter) for day in by_day}
    if says(narrator.field.label, "running"):
        # A running total rises by its nature, and that is no trend.
        last = max(by_day)
        narrator.say("reached", last=labels[last], value=narrator.amount(WHOLE, by_day[last]))
        narrator.facts.fixed = True
        return
    for day, held in part_buckets([*by_day], grain, narrator.period, narrator.last_day).items():
        said = {"name": labels[day], "days": narrator.formatter.period(held)}
        if is_nearly_whole(day, grain, held):
            narrator.caveat("part", **said)
        else:
            value = narrator.amount(WHOLE, by_day.pop(day), "bound")
            narrator.caveat("part_apart", value=value, things=things, **said)
    days, values = list(by_day), list(by_day.values())
    if len(days) == 1 < len(labels):
        narrator.say(
            "level_of",
            name=labels[days[0]],
            value=narrator.amount(WHOLE, values[0], "bound"),
            change="",
        )
        narrator.facts.fixed = True
    if not days:
        return
    missing = _missing(days, grain)
    if missing:
        narrator.caveat("gaps", count=narrator.formatter.value(missing), things=things)
    if min(values) == max(values):
        return
    narrator.on_days = grain == "day"

    def shown(day: date) -> str:
        subject = narrator.facts.about(labels[day])
        subject.is_time = True
        if time.fiscal_year_start == 1:
            subject.aliases = _aliases(day, days, grain, narrator.formatter)
        subject.order = days.index(day)
        return introduce(narrator, labels[day], by_day[day], values)

    first, last = days[0], days[-1]
    moved = narrator.movement(labels[last], values[-1], values[0])
    narrator.facts.about(labels[last]).since = labels[first]
    narrator.say(
        "ends",
        first=labels[first],
        first_value=shown(first),
        last=labels[last],
        last_value=shown(last),
        change=narrator.phrase("ends_change", **moved) if sign_of(values[-1], values[0]) else "",
    )
    steps = {sign_of(after, before) for before, after in pairwise(values)}
    if len(days) > 2 and steps in ({1}, {-1}) and not missing:
        narrator.say(
            "always_up" if 1 in steps else "always_down", time=narrator.words["times"][grain]
        )
        narrator.facts.trend, narrator.facts.steady = min(steps), True
    elif len(days) > 2:
        largest = max(map(abs, values))
        scaled = [value / largest for value in values]
        fit = statistics.correlation([day.toordinal() for day in days], scaled)
        # One step at the end of a level line correlates with time, but is no trend.
        along = sum(sign_of(after, before) * fit > 0 for before, after in pairwise(values))
        if len(days) > 4 and abs(fit) >= _CLEAR_TREND and along * 3 >= len(days):
            narrator.say("trend_up" if fit > 0 else "trend_down")
            narrator.facts.trend = sign_of(fit, 0)
        highs, lows = (
            [day for day in days if not sign_of(by_day[day], end)]
            for end in (max(values), min(values))
        )
        high, low = (
            narrator.phrase("among_others", name=labels[ends[0]]) if ends[1:] else labels[ends[0]]
            for ends in (highs, lows)
        )
        for end in (min(values), max(values)):
            narrator.amount(WHOLE, end, "bound")
        narrator.say(
            "peak", high=high, high_value=shown(highs[0]), low=low, low_value=shown(lows[0])
        )
    tell_outlier(narrator, {labels[day]: value for day, value in by_day.items()})
    narrator.facts.other_names += [n for n in labels.values() if n not in narrator.facts.subjects]


def _time_label(day: date, time: Field, formatter: Formatter) -> str:
    if time.grain == "week":
        return str(formatter.phrases("prose")["week"]).format(day=formatter.bucket(day, "day"))
    return formatter.bucket(day, time.grain or "day", fiscal_year_start=time.fiscal_year_start)


def _missing(days: list[date], grain: str) -> int:
    if grain in ("day", "week"):
        return max(0, (days[-1] - days[0]).days // (7 if grain == "week" else 1) + 1 - len(days))
    count, day = 1, days[0]
    while day < days[-1]:
        count, day = count + 1, next_bucket(day, grain)
    return max(0, count - len(days))


def _aliases(day: date, days: list[date], grain: str, formatter: Formatter) -> tuple[str, ...]:
    """Shorter names of a bucket: "March" will do while there is only one March."""
    from babel.dates import format_date, format_skeleton

    names = [formatter.bucket(day, grain, short=True)]
    if grain != "year" and sum((d.month, d.day) == (day.month, day.day) for d in days) == 1:
        if grain == "quarter":
            names.append(formatter.phrases("prose")["quarter"].format(n=(day.month + 2) // 3))
        elif grain == "month":
            names += [format_date(day, pattern, formatter.locale) for pattern in ("LLLL", "LLL")]
        else:
            names += [format_skeleton(s, day, locale=formatter.locale) for s in ("MMMMd", "MMMd")]
    return tuple(names)
