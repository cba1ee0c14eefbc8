"""Questions whose tables and columns are all in the schema prompt, with Spider's databases merged.

Every second database, in the order of their names, was used for tuning; the rest are reported.
"""

import argparse
import json
import random
import re
import sqlite3
from collections import defaultdict
from contextlib import closing
from pathlib import Path

import sqlglot
from sqlglot import exp

from ttgraph.language.ranking import BM25
from ttgraph.models.chat import open_model
from ttgraph.models.tokens import estimate
from ttgraph.queries.model.schema_prompt import schema_component
from ttgraph.queries.model.schema_prompt_ranking import name_terms
from ttgraph.sources.catalog import Catalog, Column, ForeignKey, Table


def read_tables(path, taken):
    """A database's tables by their own names. A name that is `taken` gets a number after it."""
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
        listed = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        names, tables = {}, {}
        for (name,) in listed.fetchall():
            taken[name.lower()] += 1
            names[name.lower()] = name + (f"_{n}" if (n := taken[name.lower()]) > 1 else "")
        for name, unique in names.items():
            info = database.execute("SELECT * FROM pragma_table_info(?)", [name]).fetchall()
            keys = database.execute("SELECT * FROM pragma_foreign_key_list(?)", [name]).fetchall()
            tables[name] = Table(
                unique,
                tuple(Column(c[1], "date" if "date" in c[2].lower() else "other") for c in info),
                tuple(c[1] for c in info if c[5]),
                tuple(
                    ForeignKey((key[3],), names[key[2].lower()], (key[4] or key[3],))
                    for key in keys
                    if key[2].lower() in names
                ),
            )
    return tables


def merged(folder, wanted, others, size):
    """All of the `wanted` databases, then enough of the `others` to reach `size` tables."""
    taken, databases = defaultdict(int), {}
    for name in [*wanted, *others]:
        if name in wanted or sum(map(len, databases.values())) < size:
            databases[name] = read_tables(folder / "db" / f"{name}.sqlite", taken)
    tables = [table for database in databases.values() for table in database.values()]
    random.Random(0).shuffle(tables)
    return databases, Catalog(tuple(tables))


def needs(sql, tables):
    """For each table that `sql` reads, those of its columns that the query names."""
    tree = sqlglot.parse_one(sql, "mysql")
    columns = {column.name.lower() for column in tree.find_all(exp.Column)}
    used = (tables.get(table.name.lower()) for table in tree.find_all(exp.Table))
    return {t.name: [c.name for c in t.columns if c.name.lower() in columns] for t in used if t}


def holds(prompt, needed):
    lines = {line.partition("(")[0].strip('"'): line for line in prompt.splitlines()}
    return all(
        table in lines
        and all(re.search(rf'(\(|, )"?{re.escape(c)}(?!\w)', lines[table]) for c in columns)
        for table, columns in needed.items()
    )


def plain_bm25(catalog, budget, count):
    """The peer: tables in BM25's order, each with all its columns, until the budget is spent."""
    lines = [f"{t.name}({', '.join(c.name for c in t.columns)})" for t in catalog.tables]
    index = BM25(map(name_terms, lines))

    def prompt(question):
        scores, kept, room = index.scores(name_terms(question)), [], budget
        for number in sorted(range(len(lines)), key=lambda number: -scores[number]):
            if (room := room - count(lines[number]) - 1) < 0:
                break
            kept.append(lines[number])
        return "\n".join(kept)

    return prompt


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("spider", type=Path, help="the folder with questions.jsonl and db/")
    parser.add_argument("--split", choices=["tuning", "held-out"], default="held-out")
    parser.add_argument("--tables", type=int, default=500)
    parser.add_argument("--budget", type=int, default=1500)
    parser.add_argument("--every", type=int, default=1, help="use only every nth question")
    parser.add_argument("--tokenizer", help="an Ollama model; unset, the cautious estimate")
    parser.add_argument("--show-misses", action="store_true")
    arguments = parser.parse_args()
    count = open_model(arguments.tokenizer).count_text if arguments.tokenizer else estimate
    names = sorted(path.stem for path in (arguments.spider / "db").glob("*.sqlite"))
    halves = (names[::2], names[1::2]) if arguments.split == "tuning" else (names[1::2], names[::2])
    databases, catalog = merged(arguments.spider, *halves, arguments.tables)
    rows = map(json.loads, (arguments.spider / "questions.jsonl").read_text().splitlines())
    questions = [row for row in rows if row["db"] in halves[0]][:: arguments.every]
    peer = plain_bm25(catalog, arguments.budget, count)
    ours = theirs = largest = 0
    for row in questions:
        needed = needs(row["gold"][0], databases[row["db"]])
        prompt = schema_component(
            catalog, None, row["question"], max_tokens=arguments.budget, count=count
        ).text
        largest = max(largest, count(prompt))
        ours += holds(prompt, needed)
        theirs += holds(peer(row["question"]), needed)
        if arguments.show_misses and not holds(prompt, needed):
            print(row["question"], {t: c for t, c in needed.items() if not holds(prompt, {t: c})})
    print(f"{len(catalog.tables)} tables, {len(questions)} {arguments.split} questions")
    print(f"schema_component {ours / len(questions):.1%} (largest prompt {largest} tokens)")
    print(f"BM25 alone       {theirs / len(questions):.1%}")


if __name__ == "__main__":
    main()
