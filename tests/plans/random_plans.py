"""Seeded plans over the messy business. Each has a meaning, so none may be refused."""

import random
from datetime import date

from tests.plans.messy import VALUES
from tests.plans.reference import following
from ttgraph.plans import algebra as a
from ttgraph.semantics import Ref

OF_LINES = ["revenue", "units", "mean price", "median price", "web revenue"]
OF_ORDERS = ["orders", "buyers", "shipments", "order value"]
SUMS = {"revenue", "units", "web revenue", "orders", "shipments", "budget"}
BALANCES = {"stock", "MRR"}
# Metrics, with the dimensions that they all have.
FAMILIES = [
    (OF_LINES, ["country", "channel", "category", "tag"]),
    (OF_LINES + OF_ORDERS, ["country", "channel", "tag"]),
    (["revenue", "units", "stock"], ["category", "tag"]),
    (["revenue", "buyers", "MRR", "budget"], ["country"]),
]
CUSTOMER, ORDER = Ref(table="orders", column="customer_id"), Ref(table="orders", column="id")


def random_plan(seed):
    return _Plans(seed).plan()


class _Plans(random.Random):
    def plan(self):
        self.metrics, dimensions = self.choice(FAMILIES)
        self.free = self.sample(dimensions, len(dimensions))
        groups = [
            Ref(defined=self.free.pop()) for _ in range(self.choice([0, 1, 1, 2])) if self.free
        ]
        self.grain = self.choice([None, None, "month", "month", "quarter", "week"])
        self.metrics = [m for m in self.metrics if (m, self.grain) != ("budget", "week")]
        self.groups = (*groups, *([Ref(grain=self.grain)] if self.grain else []))
        unit = self.choice(["quarter", "year", *(["month"] if self.grain != "quarter" else [])])
        start = following(
            date(2024, 1, 1), unit, self.choice([0] if unit == "year" else [-2, 0, 1])
        )
        plan = a.Plan(
            tuple(dict.fromkeys(self.measure() for _ in range(self.randint(1, 3)))),
            self.groups,
            where=self.tests() if self.random() < 0.4 else (),
            period=a.Span(start=start, end=following(start, unit), grain=unit),
            first_days=True,
        )
        return self.finished(plan) if self.groups else plan

    def finished(self, plan):
        named = tuple(group for group in self.groups if not group.grain)
        metric = a.Metric(self.choice(sorted(SUMS.intersection(self.metrics))))
        match self.choice(["totals", "keep", "rank", "running", "share", ""]):
            case "totals" if self.grain != "week":
                return plan.but(totals=tuple(dict.fromkeys([self.groups[:-1], ()])))
            case "keep":
                return plan.but(keep=(a.Compare(metric, self.choice([">", "<="]), 3),))
            case "rank":
                more = a.Window("rank", None, self.groups[1:], (a.Order(metric),))
            case "running" if self.grain:
                function, cells = self.choice([("sum", None), ("avg", 3)])
                more = a.Window(function, metric, named, (a.Order(self.groups[-1], False),), cells)
            case "share":
                more = a.Share(metric, a.Total(metric))
            case _:
                return plan
        return plan.but(measures=(*plan.measures, more))

    def tests(self):
        """Each dimension is tested at most once, and never one that the plan is grouped by."""
        if not self.free:
            return ()
        name = self.free.pop()
        values = self.sample([value for value in VALUES[name] if value], self.randint(1, 2))
        test = a.In(Ref(defined=name), tuple(values))
        forms = [test, test, a.Not(test), a.Or((test, test.but(values=(VALUES[name][0],))))]
        return (self.choice(forms + [a.Not(test, or_unknown=False)] * (name != "tag")),)

    def measure(self):
        match self.choice(["plain", "plain", "plain", "arithmetic", "change", "rollup", "new"]):
            case "arithmetic":
                return a.Arithmetic(self.simple(), self.choice("+-/"), self.simple())
            case "change" if self.grain != "week":
                of = a.Metric(self.choice([name for name in self.metrics if name != "budget"]))
                base = a.Shift(of, self.choice(["previous", "year"]))
                return a.Change(of, base, self.choice(["amount", "percent"]))
            case "rollup":
                function = self.choice(["avg", "median", "max"])
                return a.Rollup(function, a.Metric("revenue"), (self.choice([ORDER, CUSTOMER]),))
            case "new":
                seen = a.Seen(CUSTOMER, a.Before(a.Metric("orders")))
                return a.Where(a.Metric("revenue"), (self.choice([seen, a.Not(seen)]),))
        return self.simple()

    def simple(self):
        measure = a.Metric(name := self.choice(self.metrics))
        if self.random() < 0.25 and (tests := self.tests()):
            measure = a.Where(measure, tests)
        steps = [a.ToDate(measure, self.choice(["year", "quarter"]))] * (name not in BALANCES)
        if self.grain == "week":
            steps += [a.Trailing(measure, 4, "week")]
        else:
            steps += [a.Shift(measure), a.Shift(measure, "year"), a.Trailing(measure, 3, "month")]
            steps += [a.Before(measure), a.Shift(a.ToDate(measure), "year")]
        return self.choice(steps) if self.random() < 0.5 else measure
