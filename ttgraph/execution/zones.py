"""SQL that moves a moment to a zone's clock, where the engine cannot do so by itself.

SQLite knows no zones, and MySQL knows them only if someone has loaded its tables. For these the
zone's offsets are written out, so that the SQL in a report's sources still runs in any client.
"""

from bisect import bisect_left
from datetime import UTC, datetime
from functools import lru_cache

from ttgraph.semantics import matches

Years = tuple[int, int]
ALL_YEARS = (1970, 2037)

_DAY_SECONDS = 86_400


def has_offset(text: str, dialect: str) -> str:
    """Tests a timestamp in text for +02:00, -0500, Z, UTC or GMT."""
    return matches(text, "*:*[-+ZCG]*", dialect)


def as_written(text: str, dialect: str) -> str:
    """A timestamp in text, without its offset."""
    clock = _clock(text)
    # SQLite's date functions give null for a clock such as 9:05.
    return f"COALESCE(DATETIME({clock}), SUBSTR({text}, 1, 10))" if dialect == "sqlite" else clock


def text_in_zone(text: str, dialect: str, zone: str, years: Years) -> str:
    """A timestamp in text, on the zone's clock. One with no offset stays as it is written."""
    clock, offset = _clock(text), _offset(text, dialect)
    if dialect == "sqlite":
        seconds = f"SELECT CAST(STRFTIME('%s', {clock} || {offset}) AS INTEGER) AS utc"
        shift = shift_at("utc", zone, years)
        moved = f"(SELECT DATETIME(utc + {shift}, 'unixepoch') FROM ({seconds}))"
    elif dialect == "mysql":
        utc = f"CONVERT_TZ(CAST({clock} AS DATETIME), {offset}, '+00:00')"
        moved = f"CAST({moment_in_zone(utc, zone, years)} AS CHAR)"
    else:
        moment = f"CAST({_with_seconds(text)} || {offset} AS TIMESTAMPTZ)"
        moved = f"CAST(CAST({moment} AS TIMESTAMP) AS TEXT)"
    written = as_written(text, dialect)
    return f"CASE WHEN {has_offset(text, dialect)} THEN {moved} ELSE {written} END"


def moment_in_zone(utc: str, zone: str, years: Years) -> str:
    """On MySQL: a moment in UTC, on the zone's clock."""
    seconds = f"TIMESTAMPDIFF(SECOND, '1970-01-01', {utc})"
    return f"({utc} + INTERVAL {shift_at(seconds, zone, years)} SECOND)"


def shift_at(seconds: str, zone: str, years: Years) -> str:
    """The zone's offset in seconds, at so many seconds since 1970."""
    first, changes = _offsets(zone, years)
    if not changes:
        return f"({first})"
    cases = (f"WHEN {seconds} >= {moment} THEN {offset}" for moment, offset in reversed(changes))
    return f"CASE {' '.join(cases)} ELSE {first} END"


def _clock(text: str) -> str:
    return f"SUBSTR({text}, 1, CASE WHEN SUBSTR({text}, 17, 1) = ':' THEN 19 ELSE 16 END)"


def _with_seconds(text: str) -> str:
    return f"SUBSTR({_clock(text)} || ':00', 1, 19)"


def _offset(text: str, dialect: str) -> str:
    """The offset that a timestamp ends in, written as +02:00."""

    def end(count: int, size: int) -> str:
        return f"SUBSTR({text}, LENGTH({text}) - {count - 1}, {size})"

    def joined(*parts: str) -> str:
        return f"CONCAT({', '.join(parts)})" if dialect == "mysql" else " || ".join(parts)

    spellings = {
        6: end(6, 6),
        5: joined(end(5, 3), "':'", end(2, 2)),
        3: joined(end(3, 3), "':00'"),
    }
    cases = (f"WHEN {end(size, 1)} IN ('+', '-') THEN {sql}" for size, sql in spellings.items())
    return f"CASE {' '.join(cases)} ELSE '+00:00' END"


@lru_cache(maxsize=64)
def _offsets(zone: str, years: Years) -> tuple[int, list[tuple[int, int]]]:
    """The zone's offset before those years, and each later one with the second that it begins."""
    import pytz

    clock = pytz.timezone(zone)

    def offset(second: int) -> int:
        shift = datetime.fromtimestamp(second, clock).utcoffset()
        return int(shift.total_seconds()) if shift else 0

    start, end = (int(datetime(y, 1, 1, tzinfo=UTC).timestamp()) for y in (years[0], years[1] + 1))
    days = range(max(start - _DAY_SECONDS, 0), end + _DAY_SECONDS, _DAY_SECONDS)
    changes, first = [], offset(days[0])
    current = first
    for day in days:
        if (later := offset(day + _DAY_SECONDS)) != current:
            seconds = range(day, day + _DAY_SECONDS + 1)
            at = bisect_left(seconds, True, key=lambda second: offset(second) == later)
            changes.append((seconds[at], later))
            current = later
    return first, changes
