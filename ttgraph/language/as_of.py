"""The day that a run takes for today."""

from datetime import date, datetime

from ttgraph.errors import InputError


def read_date(value: object) -> date | None:
    """An `as_of` argument as a date."""
    if value is None or value == "":
        return None
    if isinstance(value, date):
        return value.date() if isinstance(value, datetime) else value
    try:
        return datetime.fromisoformat(str(value).strip()).date()
    except ValueError:
        raise InputError(
            f"The as-of date {value!r} cannot be read.", "Write it as 2025-02-10."
        ) from None
