"""Scores an answer's rows against gold queries.

An answer is right when its rows hold every column of one gold query's rows, to two decimals.
Order, extra columns, added rows of zero and the spelling of periods are free.
"""

import re
import sqlite3
from collections import Counter
from contextlib import closing
from decimal import Decimal
from itertools import islice, product
from pathlib import Path


def gold_rows(database, queries):
    """The rows of each gold query that runs on a SQLite file."""
    found = []
    with closing(sqlite3.connect(f"{Path(database).resolve().as_uri()}?mode=ro", uri=True)) as db:
        db.text_factory = lambda data: data.decode(errors="replace")
        for query in queries:
            try:
                found.append(db.execute(query).fetchall())
            except sqlite3.Error:
                continue
    return found


def is_right(rows, golds):
    """Whether `rows` match one of `golds`, which are lists of rows."""
    return any(_holds([[_cell(v) for v in row] for row in rows], gold) for gold in golds)


def _cell(value):
    if isinstance(value, bool | int | float | Decimal):
        return round(float(value) + 1e-9, 2)
    if value is None:
        return None
    text = re.sub(r"[ T]00:00:00$", "", str(value).strip())
    if re.fullmatch(r"-?\d+(\.\d+)?", text):
        return round(float(text) + 1e-9, 2)
    return re.sub(r"^(\d{4}-\d\d)-01$", r"\1", text)


def _short(value):
    """A month or a quarter without its year."""
    found = re.fullmatch(r"\d{4}-Q?(\d\d?)", value) if isinstance(value, str) else None
    return float(found[1]) if found else value


def _holds(rows, gold):
    gold = [tuple(_cell(value) for value in row) for row in gold]
    if not gold or not rows:
        return not gold and not rows
    if gold == [(0.0,)] and rows == [[None]]:
        return True
    columns = [list(column) for column in zip(*rows, strict=True)]
    columns += [short for column in columns if (short := [*map(_short, column)]) != column]
    choices = [
        [column for column in columns if set(wanted) <= set(column)]
        for wanted in zip(*gold, strict=True)
    ]
    for chosen in islice(product(*choices), 2000):
        answer, expected = Counter(zip(*chosen, strict=True)), Counter(gold)
        added = answer - expected
        if not expected - answer and all(0.0 in row and len(row) > 1 for row in added):
            return True
    return False
