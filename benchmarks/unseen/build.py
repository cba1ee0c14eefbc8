"""Writes a business as a folder in the formats of the Chinook evaluation data.

A business is `schema.sql`, `semantics.yaml`, a function in rows.py, and `cases.txt`, whose sections
begin with `== KIND NAME`:

    views        `name => query`: gold queries may select from these
    terms        `NAME => SQL`: abbreviations in gold queries
    questions    `words => gold`, under a tag; no gold means that the data cannot answer
    traps        the same, chosen because they once gave a wrong number; to decline is fine
    dialogue     the same, turn by turn; a leading `!` marks a change of topic
    template     Markdown with `{{ words => gold }}`, under a file name and a period

A gold query leaves out its first SELECT, and ` ;; ` parts equally right ones. `@2024-Q3` tests that
the column `day` is in a period, and `column@2024-Q3` another; `@2024-01..2024-06` is a range.
"""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path
from random import Random

import rows

HERE = Path(__file__).parent
PERIOD = r"\d{4}(?:-[QH]\d|(?:-\d\d){0,2})"
PLACEHOLDER = re.compile(r"(\{\{[^{}]*?) => (.*?)( ?\}\})")


def build(name, folder):
    (folder / "templates").mkdir(parents=True, exist_ok=True)
    shutil.copy(HERE / name / "semantics.yaml", folder)
    database = folder / f"{name}.sqlite"
    database.unlink(missing_ok=True)
    with closing(sqlite3.connect(database)) as db:
        db.executescript((HERE / name / "schema.sql").read_text("utf-8"))
        for table, values in getattr(rows, name)(Random(name)).items():
            db.executemany(f"INSERT INTO {table} VALUES ({','.join('?' * len(values[0]))})", values)
        db.commit()
        _write_cases(Cases(name, db), folder)


class Cases:
    def __init__(self, name, db):
        self.name, self._db = name, db
        text = (HERE / name / "cases.txt").read_text("utf-8")
        self._sections = re.findall(r"^== (\w+) ?(.*)\n((?:(?!== ).*\n)*)", text, re.MULTILINE)
        self._views, self._terms = (
            dict(_pairs(self.sections(kind)[0][1])) for kind in ("views", "terms")
        )

    def sections(self, kind):
        return [(title, body) for found, title, body in self._sections if found == kind]

    def gold(self, short):
        """Whole queries. Each is run, so that a mistake in one stops the build."""
        queries = [self._whole(one) for one in short.split(" ;; ") if one]
        for query in queries:
            if self._db.execute(query).fetchall() in ([], [(None,)]):
                raise ValueError(f"This gold query finds nothing: {query}")
        return queries

    def _whole(self, short):
        sql = re.sub(r"\w+", lambda word: self._terms.get(word[0], word[0]), short)
        sql = re.sub(rf"([\w.]*)@({PERIOD})(?:\.\.({PERIOD}))?", _within, sql)
        views = [f"{n} AS ({q})" for n, q in self._views.items() if re.search(rf"\b{n}\b", sql)]
        return f"WITH {', '.join(views)} SELECT {sql}" if views else f"SELECT {sql}"


def _write_cases(cases, folder):
    files = {
        "questions": _questions(cases, "questions"),
        "traps": _questions(cases, "traps"),
        "dialogues": _dialogues(cases),
        "answers": _templates(cases, folder),
    }
    for kind, items in files.items():
        lines = [{"id": f"{cases.name}-{kind[0]}{n:02}"} | item for n, item in enumerate(items, 1)]
        text = "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)
        (folder / f"{kind}.jsonl").write_text(text, "utf-8")


def _questions(cases, kind):
    for tag, body in cases.sections(kind):
        for words, short in _pairs(body):
            gold = cases.gold(short)
            yield {"lang": _language(words), "question": words, "gold": gold, "tags": [tag]}


def _dialogues(cases):
    for _, body in cases.sections("dialogue"):
        turns = [_turn(cases, number, *pair) for number, pair in enumerate(_pairs(body))]
        yield {"lang": _language(body), "turns": turns}


def _templates(cases, folder):
    for title, body in cases.sections("template"):
        file, period = title.split()
        (folder / "templates" / file).write_text(PLACEHOLDER.sub(r"\1\3", body), "utf-8")
        gold = [cases.gold(short) for _, short, _ in PLACEHOLDER.findall(body)]
        yield {"file": file, "period": period, "gold": gold}


def _turn(cases, number, words, short):
    state = "topic_change" if words[0] == "!" else "continuation" if number else "new_conversation"
    return {"text": words.lstrip("! "), "state": state, "gold": cases.gold(short)}


def _pairs(body):
    return [[part.strip() for part in line.split("=>")] for line in body.splitlines() if line]


def _language(text):
    return "zh" if re.search("[一-鿿]", text) else "en"


def _within(match):
    column, start, end = match[1] or "day", _days(match[2])[0], _days(match[3] or match[2])[1]
    return f"({column} >= '{start}' AND {column} < '{end}')"


def _days(period):
    """The first day of a period, and the day after its last."""
    if period.count("-") == 2:
        return period, date.fromisoformat(period) + timedelta(days=1)
    year, _, part = period.partition("-")
    months = {"": 12, "H": 6, "Q": 3}.get(part[:1], 1)
    end = int(year) * 12 + int(part.lstrip("HQ") or 1) * months
    return [date(month // 12, month % 12 + 1, 1) for month in (end - months, end)]
