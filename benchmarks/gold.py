"""The right answers of the template and dialogue cases, and whether an answer holds them."""

import re
import sqlite3
from collections import Counter
from decimal import Decimal
from itertools import permutations

import yaml


class Gold:
    """Runs the short queries of a file in cases/, or whole ones, on a SQLite database."""

    def __init__(self, database, cases=None):
        self.cases = yaml.safe_load(cases.read_text("utf-8")) if cases else {}
        self._connection = sqlite3.connect(f"{database.absolute().as_uri()}?mode=ro", uri=True)
        if "lines" in self.cases:
            self._connection.execute(f"CREATE TEMP TABLE sales AS {self.cases['lines']}")
        for name, (start, end) in self.cases.get("periods", {}).items():
            rows = f"SELECT * FROM sales WHERE day >= '{start}' AND day < '{end}'"
            self._connection.execute(f"CREATE TEMP VIEW {name} AS {rows}")

    def short(self, query):
        terms = self.cases["terms"]
        return self.rows("SELECT " + re.sub(r"\w+", lambda m: terms.get(m[0], m[0]), query))

    def rows(self, sql):
        return self._connection.execute(sql).fetchall()


def holds(rows, gold):
    """Whether `rows` hold every column of `gold`, to two decimals.

    Order, extra columns, added rows of zero and the spelling of periods are free.
    """
    if not rows or not gold:
        return not rows and not gold
    rows, gold = [list(map(_plain, row)) for row in rows], [list(map(_plain, row)) for row in gold]
    kept = [i for i in range(len(gold[0])) if len(gold) == 1 or not _is_period(gold, i)] or [0]
    wanted = Counter(tuple(row[i] for i in kept) for row in gold)
    for columns in permutations(range(len(rows[0])), len(kept)):
        given = Counter(tuple(row[i] for i in columns) for row in rows)
        if not wanted - given and all(row[-1] in (0, None) for row in given - wanted):
            return True
    return False


def _plain(value):
    return round(float(value) + 1e-9, 2) if isinstance(value, int | float | Decimal) else value


def _is_period(rows, column):
    spelt = r"(?:19|20)\d\d(?:\.0|[- ]?Q\d|-\d\d.*)?|Q\d.*|0\d|1[0-2]"
    values = [row[column] for row in rows]
    counting = column == 0 and len(rows[0]) > 1 and all(v in range(1, 13) for v in values)
    return counting or all(re.fullmatch(spelt, str(value)) for value in values)
