"""What a plan means on the messy business, in plain Python with no SQL and no joins to plan."""

import operator
import statistics
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import product

from tests.plans.messy import ROWS, VALUES
from ttgraph.plans import algebra as a

MONTHS = {"month": 1, "quarter": 3, "year": 12}
COMPARE = {">": operator.gt, "<=": operator.le}


def _facts():
    """Each table's rows, with the set of values that every dimension has for the row."""
    country = {n: {value} for n, _, value in ROWS["customers"]} | {None: {None}}
    category = {n: {value} for n, _, value in ROWS["products"]} | {None: {None}}

    def of_product(n):
        return {"category": category[n], "tag": {tag for p, tag in ROWS["tags"] if p == n}}

    orders = {
        n: {"day": on, "shipped": shipped, "order": {n}, "channel": {channel}}
        | {"customer": {customer}, "country": country[customer]}
        for n, customer, on, shipped, channel, status in ROWS["orders"]
        if status != "cancelled"
    }
    lines = [
        orders[order] | of_product(n) | {"quantity": quantity, "price": price}
        for _, order, n, quantity, price in ROWS["lines"]
        if order in orders
    ]
    for n, order in orders.items():
        order["tag"] = {tag for line in lines if line["order"] == {n} for tag in line["tag"]}
    return {
        "orders": list(orders.values()),
        "lines": lines,
        "stock": [of_product(n) | {"day": on, "value": q} for n, on, q in ROWS["stock"]],
        "plans": [
            {"customer": {c}, "country": country[c], "day": start, "end": end, "value": fee}
            for _, c, start, end, fee in ROWS["plans"]
        ],
        "budget": [{"day": on, "country": {c}, "value": v} for on, c, v in ROWS["budget"]],
    }


FACTS = _facts()


def total(values):
    return sum(values) if values else None


def mean(values):
    return statistics.mean(values) if values else None


def median(values):
    return statistics.median(values) if values else None


def _value(row):
    return row["value"]


# Each metric's table, the value that a row gives, and how the values are put together.
METRICS = {
    "revenue": ("lines", lambda row: row["price"] and row["price"] * row["quantity"], total),
    "units": ("lines", lambda row: row["quantity"], total),
    "mean price": ("lines", lambda row: row["price"], mean),
    "median price": ("lines", lambda row: row["price"], median),
    "orders": ("orders", lambda row: 1, len),
    "shipments": ("orders", lambda row: 1, len),
    "buyers": ("orders", lambda row: next(iter(row["customer"])), lambda ids: len(set(ids))),
    "stock": ("stock", _value, total),
    "MRR": ("plans", _value, total),
    "budget": ("budget", _value, total),
}
FORMULAS = {
    "web revenue": a.Where(a.Metric("revenue"), (a.In(a.Ref(defined="channel"), ("Web",)),)),
    "order value": a.Arithmetic(a.Metric("revenue"), "/", a.Metric("orders")),
}
ROLLUPS = {"avg": mean, "median": median, "max": lambda values: max(values, default=None)}


def months_on(day, count):
    year, month = divmod(day.year * 12 + day.month - 1 + count, 12)
    return date(year, month + 1, 1)


def first_day(day, grain):
    if grain == "week":
        return day - timedelta(days=day.weekday())
    return months_on(day, -((day.month - 1) % MONTHS[grain]))


def following(day, grain, count=1):
    if grain == "week":
        return day + timedelta(weeks=count)
    return months_on(day, MONTHS[grain] * count)


def key_of(ref):
    return ref.defined or {"customer_id": "customer", "id": "order"}[ref.column]


@dataclass(frozen=True)
class Cell:
    groups: dict
    """The value of each group but the time bucket."""
    start: date
    end: date
    step: str
    """What "previous" goes back by."""
    tests: tuple
    found: list
    """Gets an item whenever a measure has rows here."""
    whole: "Cell | None" = None
    """The same for the whole period, if this is a bucket."""


def rows_of(name, cell):
    table, start, end = METRICS[name][0], cell.start, cell.end
    rows = FACTS[table]
    if name == "MRR":
        rows = [row for row in rows if row["day"] < end and (row["end"] or end) >= end]
    else:
        day = "shipped" if name == "shipments" else "day"
        rows = [row for row in rows if row[day] and start <= row[day] < end]
    if name == "stock":
        last = max((row["day"] for row in rows), default=None)
        rows = [row for row in rows if row["day"] == last]
    tests = [passes(test, at) for test, at in cell.tests]
    groups = cell.groups.items()
    return [r for r in rows if all(v in r[k] for k, v in groups) and all(t(r) for t in tests)]


def passes(test, at):
    match test:
        case a.In(of, values):
            return lambda row: not row[key_of(of)].isdisjoint(values)
        case a.Not(a.In(of, values), or_unknown=False):
            return lambda row: row[key_of(of)].isdisjoint((*values, None))
        case a.Not(of):
            inner = passes(of, at)
            return lambda row: not inner(row)
        case a.Or(parts):
            each = [passes(part, at) for part in parts]
            return lambda row: any(inner(row) for inner in each)
        case a.Seen(each, a.Before(a.Metric(name))):
            earlier = replace(moved(a.Before(a.Metric(name)), at), groups={}, tests=())
            seen = {v for row in rows_of(name, earlier) for v in row[key_of(each)]} - {None}
            return lambda row: bool(row[key_of(each)] & seen)
    raise NotImplementedError(test)


def moved(measure, cell):
    match measure:
        case a.Shift(_, by):
            unit = cell.step if by == "previous" else by
            start, end = (following(day, unit, -1) for day in (cell.start, cell.end))
        case a.ToDate(_, since):
            start, end = first_day(cell.end - timedelta(days=1), since), cell.end
        case a.Trailing(_, count, unit):
            start, end = following(cell.end, unit, -count), cell.end
        case a.Before():
            start, end = date.min, cell.start
    return replace(cell, start=start, end=end)


def is_sum(measure):
    """Whether no rows means 0."""
    match measure:
        case a.Metric(name):
            return name not in ("mean price", "median price", "order value")
        case a.Arithmetic(left, op, right):
            return op in "+-" and is_sum(left) and is_sum(right)
        case a.Rollup():
            return False
    return is_sum(measure.of)


def value(measure, cell):
    def filled(part):
        found = value(part, cell)
        return 0 if found is None and is_sum(part) else found

    match measure:
        case a.Metric(name) if name in FORMULAS:
            return value(FORMULAS[name], cell)
        case a.Metric(name):
            rows, (_, of_row, gather) = rows_of(name, cell), METRICS[name]
            cell.found.extend(rows[:1])
            return gather([each for each in map(of_row, rows) if each is not None])
        case a.Where(of, tests):
            return value(of, replace(cell, tests=(*cell.tests, *((t, cell) for t in tests))))
        case a.Shift(of) | a.ToDate(of) | a.Trailing(of) | a.Before(of):
            return value(of, moved(measure, cell))
        case a.Arithmetic(left, "/", right):
            return divided(value(left, cell), value(right, cell))
        case a.Arithmetic(left, op, right):
            x, y = filled(left), filled(right)
            if None in (x, y) or (value(left, cell), value(right, cell)) == (None, None):
                return None
            return x + y if op == "+" else x - y
        case a.Share(part, whole):
            return divided(filled(part), value(whole, cell), 100)
        case a.Total(of):
            return value(of, replace(cell.whole or cell, groups={}, found=[]))
        case a.Change(of, base, shown):
            fills = (cell.groups or cell.whole) and is_sum(of)
            now, before = (filled(m) if fills else value(m, cell) for m in (of, base))
            amount = None if None in (now, before) else now - before
            return amount if shown == "amount" else divided(amount, before and abs(before), 100)
        case a.Rollup(function, a.Metric(name) as of, (per,)):
            keys = {v for row in rows_of(name, cell) for v in row[key_of(per)]}
            each = [value(of, replace(cell, groups=cell.groups | {key_of(per): k})) for k in keys]
            return ROLLUPS[function]([found for found in each if found is not None])
    raise NotImplementedError(measure)


def divided(top, bottom, factor=1):
    return None if top is None or not bottom else factor * top / bottom


def cells(plan, groups):
    """Each possible cell, by the values of the plan's groups. One that is totalled has None."""
    span = plan.period
    grain = next((group.grain for group in groups if group.grain), None)
    buckets = [first_day(span.start, grain)] if grain else []
    while buckets and following(buckets[-1], grain) < span.end:
        buckets.append(following(buckets[-1], grain))
    options = [
        [None] if group not in groups else buckets if group.grain else VALUES[group.defined]
        for group in plan.groups
    ]
    for key in product(*options):
        named = {g.defined: v for g, v in zip(plan.groups, key, strict=True) if g in groups}
        step = next((group.grain for group in plan.groups if group.grain), span.grain)
        cell, bucket = Cell(named, span.start, span.end, step, (), []), named.pop("", None)
        cell = replace(cell, tests=tuple((test, cell) for test in plan.where))
        if bucket:
            start, end = max(bucket, span.start), min(following(bucket, grain), span.end)
            cell = replace(cell, start=start, end=end, whole=cell)
        yield key, cell


def level(plan, groups):
    """The rows of one level of totals, each as its key and a value for every measure."""
    windows = [measure for measure in plan.measures if isinstance(measure, a.Window)]
    plain = [m.of or m.order[0].by if m in windows else m for m in plan.measures]
    found = {}
    for key, cell in cells(plan, groups):
        values = {measure: value(measure, cell) for measure in plain}
        tested = [(value(test.left, cell), test) for test in plan.keep]
        kept = all(v is not None and COMPARE[test.op](v, test.right) for v, test in tested)
        found[key] = values, kept and bool(cell.found or not groups)
    rows = {key: values for key, (values, kept) in found.items() if kept}
    for window in windows:
        within = [at for at, group in enumerate(plan.groups) if group in window.within]
        if not window.ranks:
            # A running figure has every bucket, for each group that has any.
            present = {tuple(key[at] for at in within) for key in rows} | {()}
            rows = {k: found[k][0] for k in found if tuple(k[at] for at in within) in present}
        for key, values in rows.items():
            peers = [k for k in rows if all(k[at] == key[at] for at in within)]
            values[window] = _window(window, [rows[k] for k in peers], peers.index(key))
    return [[*key, *(values[m] for m in plan.measures)] for key, values in rows.items()]


def _window(window, peers, place):
    if window.ranks:
        values = [each[window.order[0].by] for each in peers]
        own = values[place]
        return 1 + sum(v is not None and (own is None or v > own) for v in values)
    values = [each[window.of] or 0 for each in peers[: place + 1]][-(window.cells or 0) :]
    return sum(values) if window.function == "sum" else mean(values)


def answer(plan):
    rows = []
    for groups in (plan.groups, *plan.totals):
        mask = sum(1 << at for at, group in enumerate(plan.groups) if group not in groups)
        rows += [row + [mask] * bool(plan.totals) for row in level(plan, groups)]
    return rows
