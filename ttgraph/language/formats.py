"""Values as a reader of one locale expects them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import ROUND_HALF_UP, Context, Decimal, localcontext
from functools import cached_property, lru_cache
from typing import Any

from ttgraph.errors import InputError
from ttgraph.language.cells import as_decimal, bucket_start
from ttgraph.language.formats_typed import Typed, divided_power, named_power, read_typed
from ttgraph.language.locales import in_traditional, locale_named, number_pattern, phrases_in
from ttgraph.language.periods.period import Period
from ttgraph.language.wordlists import load

EMPTY_CELL = "–"

_EXACT = Context(prec=80, rounding=ROUND_HALF_UP)
_MOST_DIGITS = 9
_HUGE = Decimal("1e24")
# What is left of equal sums of floats when one is taken from the other.
_NOISE = Decimal("1e-9")
_NAME = re.compile(r"(.+?)\s*(?:[:：]\s*(\d)|[(（]\s*(\d)\s*[)）])?")
_NUMERIC_TEXT = re.compile(r"-?(?:0|[1-9]\d{0,20})(?:\.\d+)?")
_NOT_AMOUNTS = (None, "year", "id", "date", "month")
PERCENTAGES = ("percent", "fraction", "points")


@dataclass(frozen=True)
class Placed:
    """A value fitted to the words around it."""

    text: str
    before: str
    """The text before it, with a direction word corrected if that contradicted the value."""
    after: str
    warnings: tuple[str, ...] = ()


def is_format(name: str) -> bool:
    """Whether `name`, such as `currency`, `百分比` or `number:1`, is a format."""
    return parse_format(name)[0] is not None


@lru_cache(256)
def parse_format(name: str | None) -> tuple[str | None, int | None]:
    """A format's English name (None if unknown), and the decimals it asks for."""
    found = _NAME.fullmatch((name or "").strip().lower())
    for known, spellings in load("formats")["names"].items():
        if found and found[1] in spellings:
            digits = found[2] or found[3]
            return known, int(digits) if digits else None
    return None, None


class Formatter:
    """Writes numbers and dates for one locale. `currency` is an ISO code, or None for no sign."""

    def __init__(self, locale: str = "en", currency: str | None = None) -> None:
        self.locale = locale_named(locale)
        self.currency = currency.strip().upper() if currency else None
        self.language = "zh" if self.locale.language == "zh" else "en"
        if self.currency and self.currency not in locale_named("en").currencies:
            raise InputError(
                f"There is no currency {currency!r}.", "Give its ISO code, such as USD or CNY."
            )

    def phrases(self, name: str) -> Mapping[str, Any]:
        """This language's part of a word list, in the locale's script."""
        words: Mapping[str, Any] = phrases_in(name, self.language, self.locale.script == "Hant")
        return words

    @property
    def no_data(self) -> str:
        return str(self.phrases("formats")["no_data"])

    def direction(self, direction: str, asked: str = "") -> str:
        """`up`, `down` or `flat`, in this language or in the pair of words that `asked` offers."""
        if direction not in ("up", "down", "flat"):
            return self.value(direction)
        words = load("formats")
        offered = re.split(words["either"], asked.lower())
        for pair in words["directions"] if direction != "flat" else ():
            chosen = [next((c for c in offered if c in (w, f"{w} of")), "") for w in pair]
            if all(chosen):
                return str(chosen[direction == "down"])
        return str(self.phrases("formats")[direction])

    def value(
        self,
        value: Any,
        format: str | None = None,
        *,
        before: str = "",
        after: str = "",
        **more: Any,
    ) -> str:
        """One value, for a place where the text around it cannot be changed.

        It takes the options of `place`. A contradicted direction is flagged in the value's text.
        """
        placed = self.place(value, format, before=before, after=after, **more)
        if (placed.before, placed.after) == (before, after):
            return placed.text
        direction = self.direction("down" if float(value) < 0 else "up")
        return str(self.phrases("formats")["in_fact"]).format(direction=direction) + placed.text

    def place(
        self,
        value: Any,
        format: str | None = None,
        *,
        before: str = "",
        after: str = "",
        heading: str = "",
        change: bool = False,
        label: str = "",
        sql: str = "",
    ) -> Placed:
        """One value between `before` and `after`, under a table's `heading`.

        `change` says that the value is a signed change. Its column's `label` and its `sql` tell if
        it is already in thousands.
        """
        name, digits = parse_format(format)
        value = self.named(value, format)
        number = _number(value, name)
        if number is None or name in ("date", "month"):
            return Placed(self._other(value, name), before, after)
        typed = read_typed(before, after, heading, name == "currency", change)
        whole = number == number.to_integral_value()
        if whole and (name in ("year", "id") or (typed.bare and name != "currency")):
            return Placed(f"{number:.0f}", before, after)
        warnings = self._currency_warnings(typed)
        if word := typed.direction:
            # A positive number beside "down" may be the size of a fall, unless it is a change.
            if number * word.sign < 0 and (change or number < 0):
                side = before if word.leads else after
                side = side[: word.start] + word.opposite + side[word.start + len(word.word) :]
                before, after = (side, after) if word.leads else (before, side)
                said = {"old": word.word, "new": word.opposite, "value": self.value(value, format)}
                warnings.append(self.phrases("formats")["corrected"].format(**said))
            number = abs(number)
        if typed.power and name not in (*PERCENTAGES, "unscaled"):
            done = named_power(label) or (typed.power * (divided_power(sql) == typed.power))
            if not done and name not in load("formats")["scaled_formats"]:
                said = {"value": self.value(value), "factor": self.value(10**typed.power)}
                warnings.append(self.phrases("formats")["scaled"].format(word=typed.scale, **said))
            number, name = number.scaleb(done - typed.power, _EXACT), "unscaled"
        return Placed(self._amounts([number], name, digits, typed)[0], before, after, (*warnings,))

    def column(self, values: Sequence[Any], format: str | None = None) -> list[str]:
        """A table's column, with one precision all the way down and a dash for an empty cell."""
        name, digits = parse_format(format)
        if format in ("boolean", "weekday", "month_name"):
            values = [self.named(value, format) for value in values]
        amounts = name is None or name not in _NOT_AMOUNTS
        numbers = [_number(value, name) if amounts else None for value in values]
        shown = iter(
            self._amounts([n for n in numbers if n is not None], name, digits, Typed(), True)
        )
        return [
            next(shown)
            if number is not None
            else (EMPTY_CELL if _missing(value) else self.value(value, format))
            for value, number in zip(values, numbers, strict=True)
        ]

    def bucket(
        self, value: Any, grain: str | None, *, short: bool = False, fiscal_year_start: int = 1
    ) -> str:
        """A day, week, month, quarter or year. `short` suits an axis or a table."""
        from babel.dates import format_date, format_skeleton

        day = bucket_start(value, fiscal_year_start)
        if day is None:
            return self.value(value, "id")
        if fiscal_year_start != 1 and grain in ("quarter", "year"):
            return self.period(Period.around(day, grain, fiscal_year_start))
        if grain in ("month", "quarter", "year"):
            skeleton = {"month": "yMMM" if short else "yMMMM", "quarter": "yQQQ", "year": "y"}
            return str(format_skeleton(skeleton[grain], day, locale=self.locale))
        text = str(format_date(day, "medium" if short else "long", self.locale))
        if grain == "week" and not short:
            return str(self.phrases("formats")["week"]).format(day=text)
        return text

    def period(self, period: Period, *, short: bool = False) -> str:
        """A period's name. `short` suits a heading: Jul 2024 to Jun 2025."""
        from babel.dates import format_skeleton

        first, last, words = period.start, period.last_day, self.phrases("formats")
        months = first.day == period.end.day == 1
        whole_years = months and first.month == period.end.month == 1
        if period.grain in ("quarter", "half", "year") or whole_years:
            label = period.label(self.language)
            return str(in_traditional(label)) if self.locale.script == "Hant" else label
        ends = [
            self.bucket(day, "month" if months else "day", short=short) for day in (first, last)
        ]
        if ends[0] == ends[1]:
            return ends[0]
        if first.year == last.year:
            # The year is said once: first in Chinese, and else last.
            yearless = ("MMM" if short else "MMMM") + "d" * (not months)
            at = int(self.language == "zh")
            ends[at] = str(format_skeleton(yearless, (first, last)[at], locale=self.locale))
        return str(words["range"]).format(first=ends[0], last=ends[1])

    def named(self, value: Any, format: str | None) -> Any:
        """A weekday or a month that is given in English, or a truth, as this locale says it."""
        if format == "boolean" and value in (0, 1):
            return bool(value)
        if format not in ("weekday", "month_name"):
            return value
        english, own = (
            (locale.days if format == "weekday" else locale.months)["stand-alone"]["wide"]
            for locale in (locale_named("en"), self.locale)
        )
        return next((own[number] for number in english if english[number] == value), value)

    def decimals(self, values: Sequence[Any], format: str | None) -> int:
        """How many decimals `column` gives these values."""
        name, digits = parse_format(format)
        numbers = [number for value in values if (number := _number(value, name)) is not None]
        return self._digits(numbers, name) if digits is None else digits

    @cached_property
    def symbols(self) -> tuple[str, str]:
        """What stands between thousands, and before decimals."""
        from babel.numbers import get_decimal_symbol, get_group_symbol

        return str(get_group_symbol(self.locale)), str(get_decimal_symbol(self.locale))

    @cached_property
    def _money_digits(self) -> int:
        from babel.numbers import get_currency_precision

        return int(get_currency_precision(self.currency)) if self.currency else 2

    def _currency_warnings(self, typed: Typed) -> list[str]:
        codes = load("formats")["currencies"].get(" ".join(typed.currency.lower().split()))
        if not (codes and self.currency) or self.currency in codes:
            return []
        warning = self.phrases("formats")["other_currency"]
        return [warning.format(word=typed.currency, currency=self.currency)]

    def _amounts(
        self,
        numbers: list[Decimal],
        name: str | None,
        digits: int | None,
        typed: Typed,
        short: bool = False,
    ) -> list[str]:
        suffix = ""
        if scaled := load("formats")["scaled_formats"].get(name):
            numbers, suffix = [n.scaleb(-scaled[0], _EXACT) for n in numbers], scaled[1]
            suffix = in_traditional(suffix) if self.locale.script == "Hant" else suffix
        elif name == "points":
            words = self.phrases("formats")
            suffix = "" if typed.percent or typed.points else words["pp" if short else "points"]
        elif name == "compact" and not typed.percent:
            return [self._compact(number, digits) for number in numbers]
        elif name in (None, "number"):
            whole = all(number == number.to_integral_value() for number in numbers)
            money = typed.currency and not whole
            name = "percent" if typed.percent else "currency" if money else name
        unit = None if typed.percent or typed.currency else name
        unit = "percent" if unit == "fraction" else unit
        places = self._digits(numbers, name) if digits is None else digits
        return [self._write(number, places, unit) + suffix for number in numbers]

    def _digits(self, numbers: Sequence[Decimal], name: str | None) -> int:
        name = "percent" if name in PERCENTAGES else name
        most = {"currency": self._money_digits, "percent": 1, "integer": 0}.get(name or "", 2)
        largest = max(map(abs, numbers), default=Decimal(0))
        if largest >= _HUGE:
            return 0
        if largest and not _rounded(largest, most):
            most = min(1 - largest.adjusted(), _MOST_DIGITS)
        elif name == "currency":
            return most
        # 99.97% is not all of it.
        if name == "percent" and largest < 100:
            while _rounded(largest, most) == 100 and most < _MOST_DIGITS:
                most += 1
        kept = [_rounded(number, most) for number in numbers]
        if any(number and not near for number, near in zip(numbers, kept, strict=True)):
            return most
        return next(d for d in range(most + 1) if all(_rounded(n, d) == n for n in kept))

    def _write(self, number: Decimal, digits: int, unit: str | None) -> str:
        if abs(number) >= _HUGE:
            return f"{number:.3E}"
        near, mark = _rounded(number, digits), ""
        if number and not near:
            near, mark = Decimal(1).scaleb(-digits).copy_sign(number), "<" if number > 0 else ">"
        unit = unit if unit == "percent" or (unit == "currency" and self.currency) else None
        with localcontext(_EXACT):
            text = number_pattern(str(self.locale), unit, digits).apply(
                (near / 100 if unit == "percent" else near) or Decimal(0),
                self.locale,
                currency=self.currency if unit == "currency" else None,
                currency_digits=False,
            )
        return mark + str(text)

    def _compact(self, number: Decimal, digits: int | None) -> str:
        from babel.numbers import format_compact_decimal

        if not 1000 <= abs(number) < _HUGE:
            return self.value(number)
        with localcontext(_EXACT):
            places = 1 if digits is None else digits
            return str(format_compact_decimal(number, locale=self.locale, fraction_digits=places))

    def _other(self, value: Any, name: str | None) -> str:
        from babel.dates import format_time

        words = self.phrases("formats")
        if _missing(value):
            return self.no_data
        if isinstance(value, bool):
            return str(words["yes" if value else "no"])
        if name in ("date", "month", "year") and bucket_start(value):
            whole = isinstance(value, date) or len(str(value)) >= {"date": 8, "month": 6}.get(
                name, 4
            )
            if whole:
                return self.bucket(value, "day" if name == "date" else name)
        if isinstance(value, datetime) and value.time() != time():
            return f"{self.bucket(value, 'day', short=True)} {self._other(value.time(), None)}"
        if isinstance(value, date):
            return self.bucket(value, "day")
        if isinstance(value, time):
            return str(
                format_time(value, "medium" if value.second else "short", locale=self.locale)
            )
        if isinstance(value, bytes | bytearray | memoryview):
            return str(words["bytes"]).format(count=self.value(len(value)))
        if isinstance(value, float | Decimal) and as_decimal(value) is None:
            return "∞" if value > 0 else "-∞"
        return str(value)


def _missing(value: Any) -> bool:
    return value is None or (isinstance(value, float | Decimal) and Decimal(value).is_nan())


def _number(value: Any, name: str | None) -> Decimal | None:
    if isinstance(value, str) and name not in _NOT_AMOUNTS and _NUMERIC_TEXT.fullmatch(value):
        value = Decimal(value)
    number = as_decimal(value)
    if number and isinstance(value, float) and name in ("currency", *PERCENTAGES):
        number = Decimal(0) if abs(number) < _NOISE else number
    return number.scaleb(2, _EXACT) if number and name == "fraction" else number


def _rounded(number: Decimal, digits: int) -> Decimal:
    return number.quantize(Decimal(1).scaleb(-digits), context=_EXACT)
