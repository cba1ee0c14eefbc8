"""One cell's text as a number or as a date, in each way that it can be read."""

import re
import unicodedata
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from ttgraph.language import MONTH_NAMES, load

NO_VALUE = ("", "NULL", "\\N")
"""Empty even in a column of text: database exports write the last two."""

_GROUPED = {
    mark: re.compile(
        rf"(?:\d+|[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}|(?=\D\d))"
        rf"(?:[{mark}]\d+)?(?:[eE][-+]?\d{{1,3}})?"
    )
    for mark, group in ((".", "[,' ]"), (",", "[.' ]"))
}
# Not CST, IST or BST, each of which is several zones.
_ZONE_HOURS = {
    "Z": 0,
    "UTC": 0,
    "GMT": 0,
    "CET": 1,
    "CEST": 2,
    "JST": 9,
    "EST": -5,
    "EDT": -4,
    "MST": -7,
    "MDT": -6,
    "PST": -8,
    "PDT": -7,
}
_CLOCK = re.compile(
    r"(.+?)(?:,? |T| at |(?<=日))(上午|下午)? ?(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?"
    rf" ?([ap]m)? ?({'|'.join(_ZONE_HOURS)})?(?:([-+])(\d\d)(?::?(\d\d))?)?",
    re.IGNORECASE,
)
_YEAR_FIRST = re.compile(r"(\d{4})(?:([-/.])(\d\d?)\2|年 ?(\d\d?)月 ?)(\d\d?)[日号]?")
# Jun-24 and 2024-06 stay text, which plans read as months on every engine.
_MONTH = re.compile(r"(\d{4})(?:年 ?(\d\d?)月份?|[- ]?M(\d\d))")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)")
_NAMED_MONTH = re.compile(
    r"(?:[a-z]+day,? |[a-z]{3}, )?(?:(\d\d?)(?:st|nd|rd|th|\.)?[-/ ]?([a-z]{3,9})\.?"
    r"|([a-z]{3,9})\.?[-/ ](\d\d?)(?:st|nd|rd|th)?(?=\D)),?[-/ ]?(\d{4}|\d\d)",
    re.IGNORECASE,
)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)


class Stored(str):
    """A number that a workbook holds as a number, so that its point is surely a decimal point."""


class Number(NamedTuple):
    readings: dict[str, str]
    """Its plain spelling under each decimal mark that fits it."""
    unit: str


@cache
def word(name: str) -> re.Pattern[str]:
    """A pattern of `language/data/tables.yaml`."""
    return re.compile(load("tables")[name], re.IGNORECASE)


def tidy(text: str) -> str:
    """`text` without the differences that nobody can see."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).replace("\u00a0", " ").replace("\ufeff", "")
    return text.replace("\0", "").strip()


@cache
def _number_pattern() -> re.Pattern[str]:
    words = load("tables")
    return re.compile(
        rf"(?P<lead>[-+(]?) ?(?P<before>{words['currency']})? ?(?P<sign>[-(]?)"
        rf"(?P<digits>[.,]?\d(?:[\d.,' ]{{0,40}}\d)?(?:[eE][-+]?\d{{1,3}})?)(?P<close>[-)]?) ?"
        rf"(?P<scale>[{''.join(words['scales'])}])?"
        rf"(?P<after>{words['currency']}|(?i:{words['unit']}))?(?P<trail>[-)]?)"
    )


def as_number(text: str) -> Number | None:
    """`text` as an amount: `1,234.5`, `1.234,5 €`, `(20)`, `12%` or `1.5万`."""
    if isinstance(text, Stored):
        return Number(dict.fromkeys(".,", str(text)), "")
    if not text.isascii():
        text = re.sub("[−–]", "-", unicodedata.normalize("NFKC", text)).replace("’", "'")
    found = _number_pattern().fullmatch(text)
    if not found:
        return None
    signs = found["lead"] + found["sign"] + found["close"] + found["trail"]
    if signs not in ("", "+", "-", "()"):
        return None
    readings = {}
    for mark, form in _GROUPED.items():
        if form.fullmatch(found["digits"]):
            plain = re.sub(rf"[^\deE+{mark}-]", "", found["digits"]).replace(",", ".")
            if found["scale"]:
                plain = (
                    f"{(Decimal(plain) * load('tables')['scales'][found['scale']]).normalize():f}"
                )
            readings[mark] = f"-{plain}" if signs in ("-", "()") else plain
    return Number(readings, found["before"] or found["after"] or "") if readings else None


def as_moment(text: str, *, year_first: bool = False, zone: str | None = None) -> dict[str, date]:
    """`text` as a date or a timestamp, under each order (`dmy`, `mdy`) that fits it.

    A time with an offset is moved to `zone`, if there is one. `year_first` is for 24/03/04.
    """
    clock = None
    text = text if text.isascii() else unicodedata.normalize("NFKC", text)
    if len(text) > 60:
        return {}
    if ":" in text and (found := _CLOCK.fullmatch(text)):
        text, clock = found[1].strip(), found
    readings: dict[str, date] = {}
    for order, (year, month, day) in _day_readings(text, year_first).items():
        try:
            moment = date(year + (0 if year > 99 else 2000 if year < 69 else 1900), month, day)
            readings[order] = _at(moment, clock, zone) if clock else moment
        except (ValueError, OverflowError):
            continue
    return readings


def _day_readings(text: str, year_first: bool) -> dict[str, tuple[int, int, int]]:
    if found := _YEAR_FIRST.fullmatch(text):
        sure = int(found[1]), int(found[3] or found[4]), int(found[5])
    elif found := _YEAR_LAST.fullmatch(text):
        a, b, c = int(found[1]), int(found[3]), int(found[4])
        if found[2] == "." and len(found[4]) == 2 and len(text) < 8:
            return {}  # a version, such as 1.2.10
        if year_first and len(found[4]) == 2:
            sure = a, b, c
        elif found[2] == "." and b <= 12:
            return {"dmy": (c, b, a)}
        else:
            return {"dmy": (c, b, a), "mdy": (c, a, b)}
    elif found := _NAMED_MONTH.fullmatch(text):
        name = (found[2] or found[3]).capitalize()
        month = next((i for i, full in enumerate(MONTH_NAMES, 1) if full.startswith(name)), 0)
        sure = int(found[5]), month, int(found[1] or found[4])
    elif found := _MONTH.fullmatch(text):
        sure = int(found[1]), int(found[2] or found[3]), 1
    else:
        return {}
    return {"dmy": sure, "mdy": sure}


def _at(day: date, clock: re.Match[str], zone: str | None) -> datetime:
    moment = datetime.combine(day, _time(clock))
    if not zone or not (clock[8] or clock[9]):
        return moment
    import pytz

    offset = timedelta(hours=int(clock[10] or 0), minutes=int(clock[11] or 0))
    named = timedelta(hours=_ZONE_HOURS[(clock[8] or "Z").upper()])
    moment = moment.replace(tzinfo=timezone(named + (-offset if clock[9] == "-" else offset)))
    return moment.astimezone(pytz.timezone(zone)).replace(tzinfo=None)


def _time(clock: re.Match[str]) -> time:
    hour, half = int(clock[3]), (clock[2] or clock[7] or "").lower()
    if half:
        hour = hour % 12 + 12 * (half in ("pm", "下午"))
    return time(hour, int(clock[4]), int(clock[5] or 0), int((clock[6] or "").ljust(6, "0")[:6]))


def numbered_moment(text: str) -> date | None:
    """A day written as 20240115, or as a spreadsheet's count of days between 1950 and 2100."""
    if re.fullmatch(r"(19|20)\d{6}", text):
        return as_moment(f"{text[:4]}-{text[4:6]}-{text[6:]}").get("dmy")
    if not re.fullmatch(r"\d{5}([.,]\d+)?", text) or not 18_264 <= int(text[:5]) <= 73_050:
        return None
    seconds = round(float(text.replace(",", ".")) * 86_400)
    moment = _SPREADSHEET_EPOCH + timedelta(seconds=seconds)
    return moment if seconds % 86_400 else moment.date()
