"""The right answers of the template and dialogue cases."""

import re
import sqlite3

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
