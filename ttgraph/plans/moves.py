"""The steps from one window of days to another. They are stored in lock files, as text.

| step | gives |
|---|---|
| `previous:2`, `month:2` | the window two of its own lengths, or two months, earlier |
| `to_date:year`, `to_date:ever` | from the start of the year, or of all time, to the window's end |
| `trailing:3:month` | the three months that end with the window |
| `first_day:month` | the first day of the month in which it starts |
| `before`, `onward` | all time before it; all time from its start |
"""

from datetime import date

from ttgraph.language import DAY, Period, step


def moved(period: Period, move: str, fiscal_year_start: int) -> Period:
    """The window after one step. An open edge, which `open_edges` tells, keeps a stand-in."""
    kind, *given = move.split(":")
    if kind == "onward" or given == ["ever"]:
        return period
    if kind in ("before", "previous"):
        return period.moved(-int(given[0]) if given else -1)
    if kind == "to_date":
        first = fiscal_year_start if given[0] == "fiscal_year" else 1
        unit = given[0].removeprefix("fiscal_")
        return Period(Period.around(period.last_day, unit, first).start, period.end)
    if kind == "trailing":
        return Period(step(period.end, given[1], -int(given[0])), period.end)
    if kind == "first_day":
        return Period.of("day", Period.around(period.start, given[0]).start)
    count = int(given[0])
    if kind == "year" and count == 1:
        return period.shifted("year")
    end = step(period.end, kind, -count)
    # The 31st has no twin in a shorter month, and is compared with its last day.
    start = min(step(period.start, kind, -count), end - DAY)
    return Period.of("day", start) if period.grain == "day" else Period(start, end)


def open_edges(moves: tuple[str, ...]) -> set[str]:
    """Which of `start` and `end` the window lacks after these steps."""
    lacking: set[str] = set()
    for move in moves:
        if move == "onward":
            lacking.add("end")
        elif move == "before":
            lacking = {"start"}
        elif move == "to_date:ever":
            lacking.add("start")
        elif move.startswith(("to_date", "trailing")):
            lacking.discard("start")
        elif move.startswith("first_day"):
            lacking.discard("end")
    return lacking


def plainest(moves: tuple[str, ...], edge: str) -> tuple[tuple[str, ...], str]:
    """The same edge with as few steps as will reach it: a year to date ends as its period does."""
    while moves:
        last = moves[-1]
        if (last, edge) in (("before", "end"), ("previous:-1", "start")):
            edge = "start" if edge == "end" else "end"
        elif last != "onward" and not (edge == "end" and last.startswith(("to_date", "trailing"))):
            break
        moves = moves[:-1]
    return moves, edge


def starts_a(day: date, unit: str, fiscal_year_start: int) -> bool:
    """Whether a month, a quarter or a year starts on `day`, by either calendar."""
    return any(Period.around(day, unit, first).start == day for first in (1, fiscal_year_start))
