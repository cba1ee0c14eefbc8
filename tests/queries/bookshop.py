"""A small bookshop, and a ladder on it, for the tests of the lock file and the model rung."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import date

from tests.helpers import Scripted
from ttgraph import Agent
from ttgraph.context import Scope
from ttgraph.language.periods import parse_period
from ttgraph.plans.binding import bind
from ttgraph.plans.query import Declined, Occasion, Query
from ttgraph.queries.approved import ApprovedQueries
from ttgraph.queries.ladder import Ladder
from ttgraph.queries.lockfile import LockFile
from ttgraph.queries.model.attempt import Attempt
from ttgraph.reading.request import Request, Surroundings
from ttgraph.semantics.definitions_file import load_definitions
from ttgraph.settings.source import SourceSettings
from ttgraph.settings.sql import SqlSettings
from ttgraph.sources import open_source

TODAY = date(2025, 2, 10)
SCHEMA = """
CREATE TABLE genres (genre_id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE books (
    book_id INTEGER PRIMARY KEY, title TEXT, genre_id INTEGER REFERENCES genres (genre_id),
    pages INTEGER);
CREATE TABLE shelves (shelf_id INTEGER PRIMARY KEY, label TEXT);
CREATE TABLE placements (
    shelf_id INTEGER REFERENCES shelves (shelf_id), book_id INTEGER REFERENCES books (book_id),
    PRIMARY KEY (shelf_id, book_id));
CREATE TABLE customers (customer_id INTEGER PRIMARY KEY, name TEXT, country TEXT);
CREATE TABLE orders (
    order_id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers (customer_id),
    order_date DATETIME, total REAL);
CREATE TABLE order_lines (
    line_id INTEGER PRIMARY KEY, order_id INTEGER REFERENCES orders (order_id),
    book_id INTEGER REFERENCES books (book_id), quantity INTEGER, price REAL);
INSERT INTO genres VALUES (1, 'Poetry'), (2, 'Crime');
INSERT INTO books VALUES (1, 'Tidewrack', 1, 90), (2, 'Nightjar', 2, 301), (3, 'Saltmarsh', 1, 120);
INSERT INTO shelves VALUES (1, 'Window'), (2, 'Window'), (3, 'Cellar');
INSERT INTO placements VALUES (1, 1), (2, 1), (3, 2);
INSERT INTO customers VALUES (1, 'Ada', 'USA'), (2, 'Bo', 'Norway'), (3, 'Cy', 'USA'),
    (4, 'Di', 'Norway');
INSERT INTO orders VALUES (1, 1, '2023-06-10 10:00:00', 10), (2, 1, '2024-05-02 09:00:00', 40),
    (3, 2, '2024-06-15 12:00:00', 80), (4, 3, '2024-06-30 18:30:00', 25),
    (5, 1, '2024-12-31 20:00:00', 100), (6, 2, '2025-01-20 08:00:00', 200);
INSERT INTO order_lines VALUES (1, 1, 1, 1, 10), (2, 2, 1, 2, 10), (3, 2, 2, 1, 20),
    (4, 3, 2, 4, 20), (5, 4, 1, 1, 10), (6, 4, 3, 1, 15), (7, 5, 2, 5, 20), (8, 6, 2, 10, 20);
"""
DEFINITIONS = """\
metrics:
  revenue: {sql: SUM(order_lines.quantity * order_lines.price), aliases: [sales, 销售额]}
  units: {sql: SUM(order_lines.quantity)}
dimensions:
  country: {sql: customers.country, values: {USA: [America, 美国]}}
tables:
  orders: {time: order_date}
"""


def occasion(period=None, **params):
    return Occasion(TODAY, parse_period(period, TODAY) if period else None, params)


def placeholders(*texts, heading="", before=""):
    """One paragraph of placeholders, keyed by their places."""
    around = Surroundings(before, headings=(heading,) if heading else ())
    return [Request(f"p{n}", text, surroundings=around) for n, text in enumerate(texts, 1)]


class Bookshop:
    """Each run opens everything anew, as another process would."""

    def __init__(self, folder):
        self.folder = folder
        self.lock = LockFile.beside(folder / "monthly.md")
        self.definitions = DEFINITIONS
        self.aliases = {}
        self.settings = SqlSettings()
        self.change(SCHEMA)

    def change(self, script):
        with closing(sqlite3.connect(self.folder / "books.sqlite")) as database:
            database.executescript(script)

    def ladder(self):
        source = open_source(str(self.folder / "books.sqlite"), SourceSettings(), self.folder)
        path = self.folder / "semantics.yaml"
        path.write_text(self.definitions, "utf-8")
        definitions = load_definitions(path, source.catalog, source.dialect)
        approved = ApprovedQueries(self.folder / "home")
        return Ladder(source, definitions.with_aliases(self.aliases), self.settings, approved)

    def agent(self, model=None, semantics="semantics.yaml", **settings):
        """An agent on the definitions file, which is written if it is not there."""
        path = self.folder / semantics
        if not path.exists():
            path.write_text(self.definitions, "utf-8")
        data, home = self.folder / "books.sqlite", self.folder / "home"
        return Agent(data, path, model, home, memory={"embedder": "none"}, **settings)

    def run(self, requests, period=None, model=None, locked_only=False):
        """The outcome and the rows of each request, after which the lock file is brought up."""
        ladder, when = self.ladder(), period if isinstance(period, Occasion) else occasion(period)
        outcomes = ladder.resolve(requests, when, self.lock, locked_only=locked_only)
        results = {}
        for place, request in enumerate(requests):
            outcome = outcomes[request.key]
            if model and isinstance(outcome, Declined) and not outcome.final:
                earlier = [(each, outcomes[each.key]) for each in requests[:place]]
                outcome = outcomes[request.key] = ask(ladder, request, when, model, earlier)
            if isinstance(outcome, Query):
                results[request.key] = ladder.source.run(outcome.sql, bind(outcome, when, results))
        if not locked_only:
            ladder.keep(self.lock, requests, {key: outcomes[key] for key in results}, when)
        rows = [results[r.key].rows if r.key in results else None for r in requests]
        return list(outcomes.values()), rows

    def approve(self, requests, place=0, period=None, sql=None, everywhere=False):
        ladder, when = self.ladder(), occasion(period)
        outcomes = ladder.resolve(requests, when, self.lock)
        request = requests[place]
        query = ladder.given(sql, when) if sql else outcomes[request.key]
        shown = {request.key: getattr(outcomes[request.key], "sql", None)}
        queries = outcomes | {request.key: query}
        approved = ladder.approve(
            shown, "Ann", requests, queries, when, self.lock, everywhere=everywhere
        )
        return approved[request.key]

    def edit_lock(self, old, new):
        text = self.lock.path.read_text("utf-8")
        assert old in text
        self.lock.path.write_text(text.replace(old, new), "utf-8")


def ask(ladder, request, when, model, earlier=()):
    """The model rung with its repairs, as the graph runs it."""
    attempts, scope = [], Scope.root(model)
    while True:
        scope = scope.child("sql")
        outcome = ladder.ask_model(request, earlier, when, scope, attempts)
        if not isinstance(outcome, Attempt):
            return outcome
        attempts.append(outcome)


def answer(ladder, question, *replies, period=None, **fields):
    """The rows that a model's replies lead to, or the reason why there are none."""
    when = occasion(period)
    request = replace(Request("q", question), **fields)
    outcome = ask(ladder, request, when, Scripted(replies=list(replies)))
    if isinstance(outcome, Declined):
        return outcome.reason
    return ladder.source.run(outcome.sql, bind(outcome, when, {})).rows
