"""The rules in `data/periods.yaml`, and what each match of one means."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from ttgraph.language.numbers import english_patterns, whole_number
from ttgraph.language.periods.period import MONTHS_IN
from ttgraph.language.periods.spec import Between, Place, Relative, Rolling, Spec, ToDate
from ttgraph.language.wordlists import load

Groups = dict[str, str]

# "The past year" is the 12 months up to now, while "last year" is a calendar year.
_ONE_UNIT_BACK = {
    "week": ("day", 7),
    "month": ("day", 30),
    "half": ("month", 6),
    "year": ("month", 12),
}


@dataclass(frozen=True)
class Atom:
    """One period in a text, before it is joined with its neighbours."""

    start: int
    end: int
    spec: Spec | None
    """None when the words look like a period but must not be read as one."""
    problem: str = ""


def words(language: str) -> dict[str, Any]:
    found: dict[str, Any] = load("periods")[language]
    return found


@cache
def pattern(language: str, rule: str) -> re.Pattern[str]:
    """A rule of the data file, with its parts put in."""
    cardinal, ordinal = english_patterns()
    parts = {"cardinal": cardinal, "ordinal": ordinal}
    parts |= words("common")["parts"] | words(language)["parts"]
    replaced = 1
    while replaced:
        rule, replaced = re.subn(r"\{([a-z_]+)\}", lambda name: parts[name[1]], rule)
    return re.compile(re.sub(r" (?![^\[]*\])", r"(?:\\s{1,3})", rule))


@cache
def _rules(language: str) -> list[re.Pattern[str]]:
    edges = "{start}(?:%s){end}" if language == "en" else "%s"
    return [pattern(language, edges % rule) for rule in words(language)["rules"]]


def atoms(text: str, languages: tuple[str, ...]) -> list[Atom]:
    """The periods in folded `text`. Where two overlap, the first and then the longest wins."""
    found: list[Atom] = []
    for language, match in sorted(_matches(text, languages), key=_place_and_length):
        if not found or match.start() >= found[-1].end:
            groups = {name: value for name, value in match.groupdict().items() if value is not None}
            try:
                found.append(Atom(*match.span(), _Reader(groups, words(language)).spec()))
            except ValueError as error:
                found.append(Atom(*match.span(), None, str(error)))
    return found


def _matches(text: str, languages: tuple[str, ...]) -> Iterator[tuple[str, re.Match[str]]]:
    for language in languages:
        for rule in _rules(language):
            for match in rule.finditer(text):
                yield language, match


def _place_and_length(found: tuple[str, re.Match[str]]) -> tuple[int, int]:
    return found[1].start(), -found[1].end()


@dataclass(frozen=True)
class _Reader:
    """Turns the groups of one match into a Spec."""

    groups: Groups
    words: dict[str, Any]

    def spec(self) -> Spec | None:
        groups = self.groups
        if "skip" in groups:
            return None
        if "decade" in groups:
            first = int(groups["decade"])
            return Between(Place("year", year=first), Place("year", year=first + 9))
        if "today" in groups:
            return Relative("day", self._number("today"))
        if "first" in groups or "final" in groups:
            return self._edge_of_year()
        if "unit" in groups or "recent" in groups:
            return self._counted()
        return self._place()

    def _number(self, name: str) -> int:
        text = " ".join(self.groups[name].split())
        known = self.words.get("values", {})
        return int(known[text]) if text in known else whole_number(text)

    @property
    def _grain(self) -> str:
        return str(self.words["units"][" ".join(self.groups.get("unit", "month").split())])

    @property
    def _fiscal(self) -> bool:
        said = any(name.startswith("fiscal") for name in self.groups)
        return said or self.groups.get("unit") in self.words.get("fiscal_units", ())

    def _counted(self) -> Spec:
        groups, grain = self.groups, self._grain
        fiscal = self._fiscal and MONTHS_IN.get(grain, 1) > 1
        if "to_date" in groups:
            return ToDate(grain, fiscal, self._year().year)
        for name, sign in (("offset", 1), ("ahead", 1), ("ago", -1)):
            if name in groups:
                return Relative(grain, sign * self._number(name), fiscal)
        name = "coming" if "coming" in groups else "recent"
        count = self._number(name) if groups[name] else 1
        if count == 0:
            raise ValueError("it holds no days")
        if "sliding" in groups and grain in ("week", "year") and not fiscal:
            grain, count = _ONE_UNIT_BACK[grain][0], _ONE_UNIT_BACK[grain][1] * count
        elif count == 1 and name == "recent" and not fiscal and not groups[name].isdigit():
            grain, count = _ONE_UNIT_BACK.get(grain, (grain, 1))
        return Rolling(grain, count if name == "recent" else -count, fiscal)

    def _year(self) -> Place:
        groups, year, offset = self.groups, None, None
        if written := groups.get("year") or groups.get("plain_year"):
            year = whole_number(written)
            if len(written) == 2:
                year += 2000 if year < 70 else 1900
        elif "years_back" in groups:
            offset = self._number("years_back") * (-1 if "years_ago" in groups else 1)
        return Place("year", year=year, year_offset=offset, fiscal=self._fiscal)

    def _edge_of_year(self) -> Spec:
        """The first or last few months, quarters or halves of a year."""
        count = self._number("count") if "count" in self.groups else 1
        grain, year = self._grain, self._year()
        units = 12 // MONTHS_IN[grain]
        if not 1 <= count <= units:
            raise ValueError("a year is not that long")
        if year.fiscal and grain == "month":
            raise ValueError("name the months")
        start = 1 if "first" in self.groups else units - count + 1
        first, last = (replace(year, grain=grain, index=i) for i in (start, start + count - 1))
        return first if count == 1 else Between(first, last)

    def _place(self) -> Spec:
        groups, place = self.groups, self._year()
        if "a" in groups:
            day, month = sorted((int(groups["a"]), int(groups["b"])), reverse=True)
            if month != day <= 12:
                raise ValueError("its day and month could be either way round")
            return replace(place, grain="day", index=month, day=day)
        for name in ("month", "month_too", "quarter", "quarter_too", "half", "week"):
            if name in groups:
                grain = name.removesuffix("_too")
                place = replace(place, grain=grain, index=self._index(name))
        if "day" in groups:
            place = replace(place, grain="day", day=self._number("day"))
        if "day2" in groups:
            return Between(place, replace(place, day=self._number("day2")))
        for name in ("month2", "quarter2"):
            if name in groups:
                return Between(place, replace(place, index=self._index(name)))
        if place.grain == "year" and place.year_offset is not None:
            return Relative("year", place.year_offset, place.fiscal)
        return replace(place, ended="latest" in groups)

    def _index(self, name: str) -> int:
        text = self.groups[name]
        if text[:3] in self.words.get("months", ()):
            return int(self.words["months"].index(text[:3])) + 1
        if name == "half" and text in self.words.get("halves", ()):
            return int(self.words["halves"][text])
        return self._number(name)
