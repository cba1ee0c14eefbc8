"""Periods in running text: ranges, lists that share a year, and words such as "since"."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from ttgraph.language.numbers import folded, whole_number
from ttgraph.language.periods.grammar import Atom, atoms, pattern, words
from ttgraph.language.periods.period import Period
from ttgraph.language.periods.spec import (
    Between,
    Clock,
    Ending,
    Place,
    Spec,
    between,
    is_fixed,
    is_yearless,
)

Bound = Literal["in", "before", "after", "since", "until"]
_LOOK_BACK = 48


@dataclass(frozen=True)
class PeriodMention:
    """A period in a text."""

    start: int
    end: int
    """The offsets cover the words of its bound or range ("since", "between"), but not "in"."""
    period: Period
    phrase: str = ""
    """Empty for a fixed period. Otherwise words that `parse_period` reads again in a later run."""
    bound: Bound = "in"
    """`since` and `until` include the period, `before` and `after` leave it out."""
    bare: bool = False
    """Whether it may be something else: a lone 2000 may be a quantity, and June a name."""
    yearless: bool = False
    """Whether it names a month, day, quarter or half, but no year."""


class Finder:
    """Reads one text."""

    def __init__(self, text: str, clock: Clock) -> None:
        self._written = text
        self._text = folded(text)
        self._clock = clock
        self._languages: tuple[str, ...] = ("common",)
        if re.search("[a-z]{2}|[qh][1-4]|[1-4][qh]|w", self._text):
            self._languages += ("en",)
        if re.search("[\u3400-\u9fff]", self._text):
            self._languages += ("zh",)
        self.problems: list[str] = []
        """Why words that look like a period were not read as one."""

    def mentions(self) -> list[PeriodMention]:
        found = self._ranges([self._ending(atom) for atom in atoms(self._text, self._languages)])
        found = self._sharing_years(found)
        mentions: list[PeriodMention] = []
        for i, atom in enumerate(found):
            floor = mentions[-1].end if mentions else 0
            ceiling = found[i + 1].start if i + 1 < len(found) else len(self._text)
            if atom.problem:
                self.problems.append(atom.problem)
            try:
                if atom.spec and (mention := self._mention(atom, atom.spec, floor, ceiling)):
                    # What stands in a list with a time is a time: "in 2023 and 2024".
                    if (
                        mentions
                        and not mentions[-1].bare
                        and self._joins("beside", found[i - 1], atom)
                    ):
                        mention = replace(mention, bare=False)
                    mentions.append(mention)
            except (ValueError, OverflowError) as error:
                self.problems.append(str(error))
        return mentions

    def _patterns(self, name: str, form: str = "%s") -> list[re.Pattern[str]]:
        return [
            pattern(language, form % words(language)[name])
            for language in self._languages
            if name in words(language)
        ]

    def _joins(self, name: str, left: Atom, right: Atom) -> bool:
        gap = self._text[left.end : right.start]
        return any(found.fullmatch(gap) for found in self._patterns(name))

    def _before(self, name: str, at: int, floor: int = 0) -> int | None:
        """Where the words called `name` begin, if they end at `at`."""
        for rule in self._patterns(name, r"(?<![a-z])(?:%s)\Z"):
            if found := rule.search(self._text, max(floor, at - _LOOK_BACK), at):
                return found.start()
        return None

    def _after(self, name: str, at: int) -> int | None:
        """Where the words called `name` end, if they begin at `at`."""
        for rule in self._patterns(name):
            if found := rule.match(self._text, at):
                return found.end()
        return None

    def _ending(self, atom: Atom) -> Atom:
        """`atom` with words such as "the quarter ended" before it."""
        for rule in self._patterns("ending", r"(?<![a-z\d])(?:%s)\Z"):
            found = rule.search(self._text, max(atom.start - _LOOK_BACK, 0), atom.start)
            if found and isinstance(atom.spec, Place):
                count = whole_number(found["count"] or "1")
                grain = words("en")["units"][" ".join(found["unit"].split())]
                return Atom(found.start(), atom.end, Ending(grain, count, atom.spec))
        return atom

    def _ranges(self, found: list[Atom]) -> list[Atom]:
        joined: list[Atom] = []
        for atom in found:
            if joined and joined[-1].end > atom.start:
                # "the last 12 months to June" was first read as two periods.
                atom = replace(atom, start=min(atom.start, joined.pop().start))
            elif joined and self._is_range(joined[-1], atom):
                left = joined.pop()
                atom = self._range(left, atom)
            joined.append(atom)
        return joined

    def _is_range(self, left: Atom, right: Atom) -> bool:
        if isinstance(left.spec, Between):
            return False
        return self._joins("to", left, right) or (
            self._joins("and", left, right)
            and (
                self._before("between", left.start) is not None
                or self._after("between_end", right.end) is not None
            )
        )

    def _range(self, left: Atom, right: Atom) -> Atom:
        atom = Atom(left.start, right.end, None, left.problem or right.problem)
        if left.spec is None or right.spec is None:
            return atom
        try:
            return replace(atom, spec=between(left.spec, right.spec, self._clock))
        except (ValueError, OverflowError) as error:
            return replace(atom, problem=str(error))

    def _sharing_years(self, found: list[Atom]) -> list[Atom]:
        """In "March and April 2024" and "2024年3月和4月" the one year serves both."""
        order = list(range(len(found) - 1))
        for i, (taker, giver) in [(i, (1, 0)) for i in order] + [(i, (0, 1)) for i in order[::-1]]:
            spec, other = found[i + taker].spec, found[i + giver].spec
            if (
                isinstance(spec, Place)
                and is_yearless(spec)
                and isinstance(other, Place)
                and not other.yearless
                and other.grain != "year"
                and self._joins("beside", found[i], found[i + 1])
            ):
                found[i + taker] = replace(found[i + taker], spec=spec.in_year_of(other))
        return found

    def _mention(self, atom: Atom, spec: Spec, floor: int, ceiling: int) -> PeriodMention | None:
        start, end, period = atom.start, atom.end, spec.period(self._clock)
        bound: Bound = "in"
        week = self._before("week_of", start, floor)
        if week is not None and period.grain == "day":
            return self._week_of(week, atom, spec, period)
        if isinstance(spec, Between):
            opened = self._before("from", start, floor)
            start = start if opened is None else opened
            end = min(self._after("range_end", end) or end, ceiling)
        if not isinstance(spec, Between) or start == atom.start:
            bound, start, end = self._bounded(start, end, floor, ceiling)
        written = self._text[atom.start : atom.end]
        sure = bound != "in" or self._before("leads", atom.start) is not None
        if not sure and is_yearless(spec) and self._is_other_word(atom):
            return None
        doubtful = re.fullmatch(r"\d{4}(\W+([a-z]+\W+)?\d{4})?", written) or (
            written.isascii() and written.isalpha() and is_yearless(spec)
        )
        phrase = "" if is_fixed(spec) else spec.phrase()
        bare = bool(doubtful) and not sure
        return PeriodMention(start, end, period, phrase, bound, bare, is_yearless(spec))

    def _week_of(self, start: int, atom: Atom, spec: Spec, day: Period) -> PeriodMention:
        phrase = "" if is_fixed(spec) else f"week of {spec.phrase()}"
        week = Period.around(day.start, "week")
        if "of" not in self._text[start : atom.start].split():
            week = Period.of("week", day.start)
            phrase = phrase.replace("week of", "week beginning")
        return PeriodMention(start, atom.end, week, phrase, yearless=is_yearless(spec))

    def _bounded(self, start: int, end: int, floor: int, ceiling: int) -> tuple[Bound, int, int]:
        for language in self._languages:
            edge = "(?![a-z])" if language == "en" else ""
            for bound, before, after in words(language).get("bounds", ()):
                opening = pattern(language, rf"(?<![a-z])(?:{before})\Z")
                opened = opening.search(self._text, max(floor, start - _LOOK_BACK), start)
                closed = pattern(language, after + edge).match(self._text, end)
                if closed and closed.end() <= ceiling and (opened or not before):
                    return bound, opened.start() if opened else start, closed.end()
        return "in", start, end

    def _is_other_word(self, atom: Atom) -> bool:
        """Whether "may" or "march" stands here as a plain word."""
        written = self._written[atom.start : atom.end]
        name = re.fullmatch(r"(?:\d+\s+)?([a-z]+)(?:\s+\d+)?", written.lower())
        if not name or name[1] not in words("en")["doubtful"]:
            return False
        following = self._text[atom.end : atom.end + 8]
        if re.match(words("en")["verb_follows"], following):
            return True
        capital = name[1].capitalize() in written
        whole = self._text.strip(" ?.!") == written.lower()
        return not (capital or whole or self._before("hints", atom.start) is not None)
