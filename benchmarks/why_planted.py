"""Is a planted change found first, and is nothing claimed where none was planted?

    python benchmarks/why_planted.py [--cases 20] [--seed 1] [--walk-only]

Each case has two months of made-up rows, with four dimensions whose values differ in size and in
level. Half of the cases also move as a whole. The planted slice holds at least 3% of the rows, and
is multiplied by 0.4 to 0.6 or by 1.6 to 2. With --walk-only, the rows are summed here and given
straight to the walk, which is much quicker than a database and a question for each case.
"""

import argparse
import sqlite3
import tempfile
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

import numpy as np

from ttgraph import Agent
from ttgraph.analysis.why.cubes import WIDTH, Cube, Cubes, summed
from ttgraph.analysis.why.movement import rules_for
from ttgraph.analysis.why.walk import best_fitting, walk

DIMENSIONS = ("region", "product", "channel", "segment")
SEMANTICS = """
metrics:
  revenue: {sql: SUM(sales.amount)}
  visits: {sql: SUM(sales.visitors)}
  conversion: {ratio: [revenue, visits]}
  basket: {sql: AVG(sales.amount)}
dimensions:
""" + "".join(f"  {name}: {{sql: sales.{name}}}\n" for name in DIMENSIONS)
KINDS = {
    "orders whose amounts change": "revenue",
    "orders whose number changes": "revenue",
    "orders of three lines each": "revenue",
    "an average": "basket",
    "a rate of rare events": "conversion",
    "a grid of monthly figures": "revenue",
    "a grid where each value wanders": "revenue",
    "an average with a few huge rows": "basket",
}
SMALLEST_SLICE = 0.03


def rows_of(
    kind: str, conditions: int, chance: np.random.Generator
) -> tuple[np.ndarray, dict[str, str]]:
    """Each row's month, dimensions, amount and visitors; and the planted slice."""
    sizes = chance.integers(3, 8, len(DIMENSIONS))
    shares = [
        np.full(size, 1 / size) if "grid" in kind else chance.dirichlet(np.full(size, 4.0))
        for size in sizes
    ]
    levels = [chance.lognormal(0, 0.4, size) for size in sizes]
    while True:
        picked = chance.choice(len(sizes), conditions, replace=False)
        planted = {int(d): int(chance.integers(sizes[d])) for d in picked}
        if np.prod([shares[d][value] for d, value in planted.items()]) >= SMALLEST_SLICE:
            break
    factor = chance.choice([chance.uniform(0.4, 0.6), chance.uniform(1.6, 2)])
    drift, count = chance.choice([1, 1, 0.85, 1.1]), int(chance.choice([5_000, 10_000, 20_000]))
    rows = []
    for month, is_now in ((5, False), (6, True)):
        codes = np.indices(sizes).reshape(len(sizes), -1)
        if "grid" not in kind:
            codes = np.array([chance.choice(len(each), count, p=each) for each in shares])
        if "lines" in kind:
            codes[1:] = codes[1:].repeat(3, axis=1)[:, :count]
        inside = np.all([codes[d] == value for d, value in planted.items()], axis=0)
        moved = np.where(inside & bool(planted), factor, 1) * drift if is_now else 1
        moved = np.broadcast_to(moved, codes.shape[1])
        if "number" in kind:
            codes = codes.repeat(np.floor(moved + chance.random(count)).astype(int), axis=1)
            moved = np.ones(codes.shape[1])
        amounts = moved * np.prod([level[c] for level, c in zip(levels, codes, strict=True)], 0)
        visitors = chance.integers(10, 100, len(amounts))
        if "rare" in kind:
            amounts = chance.binomial(visitors, np.minimum(0.02 * amounts, 1))
        else:
            amounts *= chance.lognormal(4, 0.05 if "grid" in kind else 0.6, len(amounts))
        if "huge" in kind:
            amounts *= np.where(chance.random(len(amounts)) < 0.002, 30, 1)
        for size, own in zip(sizes, codes, strict=True) if "wanders" in kind else ():
            amounts *= chance.lognormal(0, 0.02, size)[own]
        rows.append(np.column_stack([np.full(len(amounts), month), *codes, amounts, visitors]))
    return np.concatenate(rows), named(planted.items())


def named(pairs: Iterable[tuple[int, float]]) -> dict[str, str]:
    return {DIMENSIONS[d]: f"{DIMENSIONS[d]} {int(value)}" for d, value in pairs}


def walked(rows: np.ndarray, metric: str) -> list[dict[str, str]]:
    every = rows[:, 1:-2].astype(int)
    keys = np.ravel_multi_index(every.T, every.max(axis=0) + 1)
    _, first, cell = np.unique(keys, return_index=True, return_inverse=True)
    ones, sums = np.ones(len(rows)), np.zeros((len(rows), WIDTH))
    per = {"revenue": 0 * ones, "basket": ones, "conversion": rows[:, -1]}[metric]
    for place, values in enumerate((rows[:, -2], ones, per)):
        sums[np.arange(len(rows)), 2 * place + (rows[:, 0] == 5)] = values
    cubes = Cubes((Cube(dict(enumerate(every[first].T)), summed(cell, sums)),))
    rules = rules_for(cubes.finest, is_ratio=metric != "revenue")
    return [named(where) for where in walk(cubes, best_fitting(cubes, rules))]


def asked(rows: np.ndarray, metric: str) -> list[dict[str, str]]:
    stored = [
        (f"2024-0{month:.0f}-15", *named(enumerate(codes)).values(), amount, visitors)
        for month, *codes, amount, visitors in rows.tolist()
    ]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with closing(sqlite3.connect(folder / "sales.db")) as database, database:
            columns = ", ".join(f"{name} TEXT" for name in DIMENSIONS)
            database.execute(f"CREATE TABLE sales (day DATE, {columns}, amount REAL, visitors INT)")
            database.executemany("INSERT INTO sales VALUES (?, ?, ?, ?, ?, ?, ?)", stored)
        (folder / "semantics.yaml").write_text(SEMANTICS)
        with Agent(folder / "sales.db", folder / "semantics.yaml", None, folder / "home") as agent:
            answer = agent.ask(f"Why did {metric} change in June 2024?")
    if answer.status != "answered":
        raise SystemExit(answer.text)
    return [driver.where for driver in answer.drivers]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=20, help="for each kind and each column")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--walk-only", action="store_true")
    options = parser.parse_args()
    drivers_of = walked if options.walk_only else asked
    print(f"{'':34}  nothing claimed  one dimension  two dimensions")
    right = np.zeros((len(KINDS), 3))
    for number, (kind, metric) in enumerate(KINDS.items()):
        for conditions, case in np.ndindex(3, options.cases):
            chance = np.random.default_rng([options.seed, number, conditions, case])
            rows, planted = rows_of(kind, conditions, chance)
            right[number, conditions] += drivers_of(rows, metric)[:1] == [planted] * bool(planted)
        print(f"{kind:34}", *(f"{n / options.cases:15.0%}" for n in right[number]), flush=True)
    print(f"{'all':34}", *(f"{n / options.cases:15.1%}" for n in right.mean(axis=0)))
    print(f"planted and found first: {right[:, 1:].mean() / options.cases:.1%}")


if __name__ == "__main__":
    main()
