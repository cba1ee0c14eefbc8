"""Which dates move with the report's period, and the placeholders that write them as they were."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta

from ttgraph.analysis.finished.claims import NOW
from ttgraph.analysis.finished.report import Report
from ttgraph.analysis.finished.sentences import only
from ttgraph.analysis.finished.spots import Day, Spot
from ttgraph.analysis.finished.windows import steps_to, whens_of
from ttgraph.analysis.finished.words import found_in, own
from ttgraph.language import Formatter, Period, folded
from ttgraph.plans import During, Occasion

_SOON = timedelta(days=62)
"""A day so soon after the period is probably that on which the report was written."""
_BESIDE = 24
"""Characters."""
_PIECE = re.compile(r"\d+(?:st|nd|rd|th)?|[A-Za-z]+|[一二三四五六七八九十]+月?|.", re.DOTALL)
_RANGE = re.compile(
    r"\s*(?:–|—|~|至|到|\bto\b|\band\b|\bthrough\b|\s-\s|\.\.)\s*|(?<!\d{4})-(?!\d\d-)"
)
_FIELDS = {"year": ("y", "yy"), "month": ("MMMM", "MMM", "M", "MM"), "day": ("d", "dd")}


@dataclass(frozen=True)
class Anchor:
    """A day, as the first or the last of the report's period or of one near it."""

    day: date
    shift: str = ""
    is_end: bool = False
    move: tuple[int, str] = (0, "")


def settle_dates(report: Report, occasion: Occasion) -> None:
    assert occasion.period
    period = occasion.period
    used = {part.when for a in report.spots() if (c := a.claim) for part in (c, c.base) if part}
    for day in only(Day, report.spots()):
        said, sentence = day.mention.period, report.sentence_of(day)
        whens = [when for _, when in whens_of(day, occasion) if not _is_fixed(when.steps)]
        near = report.spots([day.passage]) if day.passage not in report.cells else []
        in_use = {p.when for a in near if (c := a.claim) for p in (c, c.base) if p}
        is_label = not sentence.figures and (day.passage.is_heading or len(sentence.words) <= 6)
        day.is_used = not in_use.isdisjoint(whens) or (is_label and not used.isdisjoint(whens))
        is_usual = any(
            said in (each, _day(each.start), _day(each.last_day)) for each in _usual(period)
        )
        holds_it = (
            said.start <= period.start and period.end <= said.end and day.mention.bound == "in"
        )
        text = day.passage.text[max(day.start - _BESIDE, sentence.start) : day.end + _BESIDE // 4]
        is_history = found_in(text, "history") or (day.mention.bound != "in" and not day.is_used)
        if not day.is_named or (is_history and said.end != period.end):
            day.status = "fixed"
        elif is_usual or day.is_used or holds_it or said == period.moved(1) or NOW in whens:
            day.status = "confirmed"
        elif not (period.start < said.end <= period.end + _SOON and said.grain in ("day", "week")):
            day.status = "fixed"


def _is_fixed(steps: tuple[object, ...]) -> bool:
    return any(isinstance(step, During) and step.span.start for step in steps)


def _usual(period: Period) -> tuple[Period, ...]:
    return period, period.shifted("previous"), period.shifted("year")


def _day(day: date) -> Period:
    return Period.of("day", day)


class DateWriter:
    def __init__(self, period: Period, formatter: Formatter, language: str) -> None:
        self._period, self._formatter, self._language = period, formatter, language
        self._words = own(language, "options")

    def placeholder(self, day: Day) -> str | None:
        """None if the date cannot be written in the same way for another period."""
        said, text = day.mention.period, day.text
        for shift, period in zip(("", "previous", "year"), _usual(self._period), strict=True):
            if text == period.label(self._language):
                return self._tag(Anchor(period.start, shift), [])
        sides = [(text, said, "")]
        if said.grain in ("range", self._period.grain) and (middle := self._middle(text, said)):
            sides = [(text[: middle.start()], _day(said.start), middle[0])]
            sides.append((text[middle.end() :], _day(said.last_day), ""))
        parts: list[str] = []
        for written, own_period, after in sides:
            is_first = len(sides) > 1 and not parts
            found = next(self._written(written, own_period, is_first=is_first), None)
            if found is None:
                return None
            parts.append(found + after)
        return "".join(parts)

    def _middle(self, text: str, said: Period) -> re.Match[str] | None:
        is_one = said.grain != "range" and re.fullmatch(r"\d{4}-(?:\d\d|[QWH]\d+)|\w+-\d+", text)
        return None if is_one else _RANGE.search(text)

    def _written(self, text: str, said: Period, *, is_first: bool) -> Iterator[str]:
        for anchor in self._anchors(said):
            if (pieces := self.pieces(text, anchor.day, said)) is not None:
                yield "".join(self._tag(anchor, p) if isinstance(p, list) else p for p in pieces)
        # A range may start with the year, whose first day stays.
        for anchor in self._anchors(Period.around(said.start, "year")) if is_first else ():
            year = re.escape(str(anchor.day.year))
            yield re.sub(year, self._tag(anchor, [f"{self._words['pattern']}=y"]), text)

    def _anchors(self, said: Period) -> Iterator[Anchor]:
        period, shifts = self._period, ("", "previous", "year")
        for shift, each in zip(shifts, _usual(period), strict=True):
            is_longer = said.end - said.start > each.end - each.start
            for is_end, day in ((False, each.start), (True, each.last_day))[is_longer:]:
                is_edge = said.grain != "day" or said.start == day
                if (
                    is_edge
                    and said.start <= day < said.end
                    and not (is_longer and shift == "previous" and said.grain != period.grain)
                ):
                    yield Anchor(day, shift, is_end)
        if (steps := steps_to(period, said)) is not None and (
            said.grain != "day" or period.grain in ("day", "week")
        ):
            yield Anchor(period.later(-steps, said.grain).last_day, "", True, (-steps, said.grain))

    def pieces(self, text: str, day: date, said: Period) -> list[str | list[str]] | None:
        """Plain text, and the options of each placeholder between it."""
        from babel.dates import format_date

        words, locale = self._words, self._formatter.locale
        left = dict(_FIELDS)
        if said.grain not in ("day", "week"):
            del left["day"]
        is_padded = bool(re.search(r"\d-\d\d|\b0\d", text))
        pattern: list[tuple[str, str | list[str] | None]] = []
        for piece in _PIECE.findall(text):
            fields = [
                (name, f)
                for name, all_ in left.items()
                for f in all_[:: -1 if is_padded and piece.isdigit() else 1]
            ]
            found = next(
                (p for p in fields if folded(format_date(day, p[1], locale)) == folded(piece)), None
            )
            if named := self._by_name(piece, day, said):
                pattern.append((piece, named))
            elif found and not (said.grain in ("quarter", "half") and found[0] == "month"):
                del left[found[0]]
                pattern.append((piece, found[1]))
            elif piece[0].isdigit() or piece[0] in "一二三四":
                return None
            else:
                pattern.append((piece, None))
        pieces: list[str | list[str]] = []
        run: list[tuple[str, str | list[str] | None]] = []
        for piece, field in (*pattern, ("", [])):
            if not isinstance(field, list):
                run.append((piece, field))
                continue
            pieces += _joined(run, words)
            pieces += [field] * bool(field)
            run = []
        return pieces if any(isinstance(piece, list) for piece in pieces) else None

    def _by_name(self, piece: str, day: date, said: Period) -> str | list[str] | None:
        """The field of a quarter's number, or the options for a number written as a word."""
        names: dict[str, str] = own(self._language, "day_endings") if said.grain == "day" else {}
        field, number = "d", day.day
        if said.grain == "quarter" and said.fiscal_year_start == 1:
            field, number = "Q", (day.month + 2) // 3
            if piece == str(number):
                return field
            case = str.capitalize if piece.istitle() else str
            names = {
                str(at): case(name) for at, name in enumerate(own(self._language, "ordinals"), 1)
            }
        if names.get(str(number)) != piece:
            return None
        renames = "; ".join(f"{number}: {name}" for number, name in names.items())
        return [f"{self._words['pattern']}={field}", f"{self._words['rename']}={renames}"]

    def _tag(self, anchor: Anchor, options: list[str]) -> str:
        words = self._words
        details = [words[anchor.shift]] if anchor.shift else []
        details += [words["end"]] * (anchor.is_end and bool(options))
        colon = "：" if self._language == "zh" else ": "
        head = words["period"] + (colon + " ".join(details)) * bool(details)
        count, unit = anchor.move
        move = [f"{words['move']}={count:+} {unit}{'s' * (abs(count) > 1)}"] * bool(count)
        return "{{ " + " | ".join([head, *move, *options]) + " }}"

    def options(self, spot: Spot, day: date, grain: str) -> list[str] | None:
        """Those that show a bucket of a result as `spot` does, if one placeholder can."""
        said = replace(Period.around(day, grain))
        pieces = self.pieces(spot.text, day, said)
        return pieces[0] if pieces and len(pieces) == 1 and isinstance(pieces[0], list) else None


def _joined(
    run: list[tuple[str, str | list[str] | None]], words: dict[str, str]
) -> list[str | list[str]]:
    """Pieces of a date as one pattern. Words before its first field, as "in" is, stay outside."""
    marked = [at for at, (_, field) in enumerate(run) if field]
    if not marked:
        return ["".join(piece for piece, _ in run)] * bool(run)
    first = marked[0] - (marked[0] > 0 and run[marked[0] - 1][0] == "Q")
    last = marked[-1] + 1
    last += last < len(run) and run[last][0] in "年月日"
    inner = run[first:last]
    text = "".join(field if isinstance(field, str) else _quoted(piece) for piece, field in inner)
    options = [f"{words['pattern']}={text}"]
    is_upper = any(field in ("MMM", "MMMM") and piece.isupper() for piece, field in inner)
    before, after = ("".join(piece for piece, _ in side) for side in (run[:first], run[last:]))
    return [
        *[before] * bool(before),
        options + [words["capitals"]] * is_upper,
        *[after] * bool(after),
    ]


def _quoted(piece: str) -> str:
    return "''" if piece == "'" else f"'{piece}'" if piece.isascii() and piece.isalpha() else piece
