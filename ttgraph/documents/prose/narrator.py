"""Write a sentence and record its claims in one step, so that the two cannot differ."""

import math
import re
import statistics
from collections.abc import Sequence
from datetime import date
from typing import Any

from ttgraph.charts import inline
from ttgraph.documents.prose.facts import WHOLE, Facts, Part, Quantity
from ttgraph.language import Formatter, Period, capital
from ttgraph.sources import Field

_ENOUGH_FOR_OUTLIERS = 8
# Iglewicz and Hoaglin's limit for the modified z-score, in median absolute deviations.
_OUTLYING = 3.5 / 0.6745


def sign_of(value: float, previous: float) -> int:
    if math.isclose(value, previous, rel_tol=1e-12, abs_tol=1e-12):
        return 0
    return 1 if value > previous else -1


class Narrator:
    """Gathers the facts about one measure."""

    def __init__(self, facts: Facts, field: Field, formatter: Formatter, values: Sequence[Any]):
        self.facts, self.field, self.formatter = facts, field, formatter
        self.words = formatter.phrases("prose")
        self.measure = capital(field.label)
        self.measure = self.words["the_total"] if self.measure == "Total" else self.measure
        self.on_days = False
        self.period: Period | None = None
        self.last_day: date | None = None
        """The day on which the data end, if that is known."""
        self._digits = formatter.decimals(values, field.format)
        facts.labels.append(field.label)

    def phrase(self, key: str, **values: Any) -> str:
        template: str = self.words[key]
        if self.on_days and key in ("ends", "peak"):
            template = template.replace(*self.words["on_days"])
        return template.format(**{"measure": self.measure, **values})

    def say(self, key: str, **values: Any) -> None:
        self.facts.sentences.append(self.phrase(key, **values))

    def caveat(self, key: str, **values: Any) -> None:
        self.facts.caveats.append(self.phrase(key, **values))

    def amount(self, name: str, value: float, part: Part = "level") -> str:
        """`value` as text, recorded as a claim about `name`."""
        percent = self.field.format == "percent"
        points = percent and part == "change"
        money = self.field.format == "currency"
        self.facts.about(name).quantities.append(Quantity(value, part, percent, points, money))
        shown = abs(value) if part == "change" else value
        if points:
            return self.phrase("points", value=self.formatter.value(shown, "percent", after="%"))
        # The rows' own precision, unless that would hide the value.
        exact = abs(shown) >= 10**-self._digits and self._digits
        format = self.field.format or "number"
        return self.formatter.value(shown, f"{format}:{self._digits}" if exact else format)

    def percent(self, name: str, value: float, part: Part) -> str:
        self.facts.about(name).quantities.append(Quantity(value, part, percent=True))
        return self.formatter.value(abs(value), "percent")

    def count(self, name: str, value: int) -> str:
        self.facts.about(name).quantities.append(Quantity(value, "count"))
        return self.formatter.value(value)

    def movement(self, name: str, value: float, previous: float) -> dict[str, str]:
        """The direction and size of a change: in percent if there is a base to divide by."""
        sign = sign_of(value, previous)
        self.facts.about(name).directions.add(sign)
        size = self.amount(name, value - previous, "change")
        if previous > 0 and value >= 0 and self.field.format != "percent":
            size = self.percent(name, (value - previous) / previous * 100, "change")
        return {"direction": self.direction(sign), "size": size}

    def change(self, name: str, value: float, previous: float | None, when: str) -> str:
        """The clause ", up 5% from 20 in the previous period", or nothing if that is unknown."""
        if previous is None:
            return ""
        moved = self.movement(name, value, previous)
        was = self.amount(name, previous, "previous")
        key = "changed" if sign_of(value, previous) else "unchanged"
        self.facts.earlier = when
        if self.period and self.last_day and self.last_day < self.period.last_day:
            self.caveat("part_period", day=self.formatter.value(self.last_day), when=when)
        return self.phrase(key, previous=was, when=when, **moved)

    def direction(self, sign: int) -> str:
        return self.formatter.direction({1: "up", -1: "down", 0: "flat"}[sign])

    def join(self, names: Sequence[str]) -> str:
        most = self.words["list"].join(names[:-1])
        return f"{most}{self.words['and']}{names[-1]}" if most else names[-1]

    def things(self, label: str) -> str:
        """What the rows are, for "12 countries"."""
        if self.formatter.language != "en":
            noun = label.removesuffix("名称") or self.words["entries"]
        else:
            noun = re.sub(
                r"(?:^| )(?:(?:first|last|full) )?(?:name|title|label)$", "", inline(label)
            )
            if not re.fullmatch(r"[A-Za-z ]{3,}", noun):
                noun = self.words["entries"]
            elif re.search(r"[^aeiou]y$", noun):
                noun = noun[:-1] + "ies"
            elif re.search(r"(?:ss|us|x|ch|sh)$", noun):
                noun += "es"
            elif not noun.endswith("s"):
                noun += "s"
        self.facts.labels += [label, noun]
        return str(noun)


def introduce(narrator: Narrator, name: str, value: float, values: Sequence[float]) -> str:
    """Record a name's value and its place among `values`."""
    subject = narrator.facts.about(name)
    subject.rank = 1 + sum(sign_of(other, value) > 0 for other in values)
    subject.lowest = not sign_of(value, min(values))
    subject.tied = sum(not sign_of(other, value) for other in values) > 1
    return narrator.amount(name, value)


def tell_outlier(narrator: Narrator, named: dict[str, float]) -> None:
    values = list(named.values())
    median = statistics.median(values)
    deviation = statistics.median(abs(value - median) for value in values)
    name = max(named, key=lambda name: abs(named[name] - median))
    if len(values) < _ENOUGH_FOR_OUTLIERS or median <= 0 or name not in narrator.facts.subjects:
        return
    times = named[name] / median
    if abs(named[name] - median) > _OUTLYING * deviation and (times >= 2 or 0 <= times <= 0.5):
        narrator.facts.about(name).quantities.append(Quantity(times, "times"))
        narrator.amount(name, median, "median")
        text = narrator.formatter.value(round(times, 1) if times > 1 else times)
        shown = narrator.amount(WHOLE, median, "median")
        narrator.say(
            "outlier",
            name=capital(name) if narrator.facts.about(name).is_time else name,
            times=text,
            median=shown,
        )
