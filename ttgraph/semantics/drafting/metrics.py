"""The metrics that an analyst would keep: amounts, balances, counts, targets and ratios."""

import re
from dataclasses import replace
from typing import Any

from ttgraph.language import has_chinese, load
from ttgraph.semantics.drafting.draft import Draft, Drafted, plain_name, words_for
from ttgraph.semantics.names import singular, word_class
from ttgraph.semantics.refs import Ref
from ttgraph.semantics.samples import table_node
from ttgraph.semantics.schema import Schema
from ttgraph.sources import Table

MOST_COLUMNS = 60


def add_metrics(draft: Draft, schema: Schema) -> None:
    tables = [_TableMetrics(draft, schema, table) for table in draft.ranked]
    actuals = [each for each in tables if not each.holds_targets]
    # Lines come before their header, for only they can be broken down by product.
    for each in actuals:
        each.add_value_of_lines()
    for each in actuals:
        each.add_amounts()
    for each in actuals:
        each.add_counts()
    _add_ratios(draft, schema)
    for each in tables:
        each.add_targets()
    takings = _takings(draft, schema)
    draft.metrics.sort(key=lambda metric: metric is not takings)


class _TableMetrics:
    def __init__(self, draft: Draft, schema: Schema, table: Table) -> None:
        self.draft, self.schema, self.table = draft, schema, table
        self.own = set(schema.words(table.name))
        self.names = [c.name for c in table.columns[:MOST_COLUMNS] if plain_name(c.name)]
        self.numbers = [
            n for n in self.names if schema.is_quantity(Ref(table=table.name, column=n))
        ]
        self.holds_targets = bool(self.own & word_class("targets") - {"plan"})
        english = " ".join(schema.words(table.name))
        self.row = plain_name(table.bare_name) if has_chinese(table.bare_name) else english
        self.span = self._span()

    def add_value_of_lines(self) -> None:
        prices = [name for name in self.numbers if "price" in self._words(name)]
        counts = [
            name
            for name in self.numbers
            if self._is(name, word_class("units")) and not self._is(name, word_class("money"))
        ]
        if len(counts) != 1 or len(prices) != 1 or self._is_balance(counts[0]) or self.span:
            return
        if any(self._is_amount(n) and self._is(n, word_class("amount")) for n in self.numbers):
            return
        body, doubts = self._summed(prices[0], counts[0])
        for name in (name for name in self.numbers if "discount" in self._words(name)):
            is_share = self._is_a_share(name)
            if is_share:
                rest = f" * (1 - COALESCE({self._sql(name)}, 0)))"
                body["sql"] = rest.join(body["sql"].rsplit(")", 1))
            doubt = "discounted" if is_share else "discount"
            doubts.append(self.draft.say("doubts", doubt, column=name))
        self._add_takings(self.draft.say("names", "value", row=self.row), body, doubts)

    def add_amounts(self) -> None:
        for column in (name for name in self.numbers if not self._is_target(name)):
            body, doubts = self._summed(column)
            if self.span and self._is(column, words_for("recurring")):
                if "monthly" in plain_name(column) and self.own & words_for("subscribing"):
                    body["aliases"] = ["MRR"] * self.draft.is_free("MRR")
                self._add(self._names(column), body | self._while_active(doubts), doubts)
            elif self._is_balance(column):
                self._add_balance(column, body, doubts)
            elif self._is_amount(column) and set(self._telling(column)) <= words_for("bare"):
                self._add_takings(self._names(column)[-1], body, doubts)
            elif self._is_amount(column) and not self._describes_a_thing(column):
                lower = {"better": "lower"} if self._is(column, words_for("costs")) else {}
                self._add(self._names(column), body | lower, doubts)

    def add_counts(self) -> None:
        """Of the things that rows repeat, such as the orders in a sheet of order lines."""
        schema, table, say = self.schema, self.table.name, self.draft.say
        if not (self.table is self.draft.ranked[0] or self.span or self._has_metrics()):
            return
        self._add_rows()
        for column in self.names:
            things, edge = self._things(column), schema.joins.key(table, column)
            if not things or (schema.is_unique(table, column) and not self.span):
                continue
            body: dict[str, Any] = {"sql": f"COUNT(DISTINCT {self._sql(column)})"}
            doubts: list[str] = []
            is_payer = self._is(column, word_class("payers") | {"user"})
            if self.span and (is_payer or schema.key(table) == (column,)):
                self._add(
                    [say("names", "active", things=things)],
                    body | self._while_active(doubts),
                    doubts,
                )
            elif edge is None and not schema.is_unique(table, column):
                self._add([say("names", "things", things=things)], body, doubts)
            elif edge and is_payer and self._has_metrics():
                doubts.append(say("doubts", "with_rows", rows=plain_name(table)))
                self._add([say("names", "active", things=things)], body, doubts)

    def add_targets(self) -> None:
        for column in filter(self._is_target, self.numbers):
            body, doubts = self._summed(column)
            about = set(self._telling(column))
            about |= self.own if self.holds_targets else set()
            about -= word_class("targets") | words_for("bare") | word_class("time") | {"monthly"}
            actual = _actual(self.draft, self.schema, about)
            own = plain_name(column if self._is(column, word_class("targets")) else self.row)
            names = [own, self._names(column)[-1]]
            if actual:
                names.insert(1, self.draft.say("names", "target", of=actual.name, column=own))
                body.pop("format", None)
                body |= {key: actual.body[key] for key in actual.body.keys() & {"format"}}
                body["target_of"] = actual.name
            of = actual and actual.name
            doubts.append(self.draft.say("doubts", "target" if actual else "no_actual", of=of))
            self._add(names, body, doubts)

    def _add_rows(self) -> None:
        """The number of orders, or of whatever a register records, where each has one row."""
        schema, draft, table = self.schema, self.draft, self.table
        is_register = table is draft.ranked[0] and _takings(draft, schema) is None
        is_order = "order" in self.own and len(self.own) == 1
        key = schema.key(table.name)
        if len(key) == 1 and schema.times.has(table.name) and not self.span:
            name = draft.say("names", "rows", row=self.row)
            if (is_register or is_order) and draft.is_free(name):
                counted = Drafted(name, {"sql": f"COUNT({self._sql(key[0])})"}, table.name)
                draft.metrics.insert(0 if is_register else len(draft.metrics), counted)

    def _is_a_share(self, column: str) -> bool:
        sql, rows = self._sql(column), table_node(self.table).sql(self.draft.dialect)
        found = self.schema.samples.rows(f"SELECT MIN({sql}), MAX({sql}) FROM {rows}")
        return any(not isinstance(high, str | None) and 0 <= low <= high < 1 for low, high in found)

    def _describes_a_thing(self, column: str) -> bool:
        """As a product's weight does, whose total over the catalogue nobody reports."""
        is_listed = any(edge.parent == self.table.name for edge in self.schema.joins.edges)
        is_dated = self.schema.times.has(self.table.name)
        return is_listed and not is_dated and not self._is(column, word_class("money"))

    def _add_takings(self, name: str, body: dict[str, Any], doubts: list[str]) -> None:
        is_sold = self.own & words_for("selling") and "purchase" not in self.own
        named = any(self._is(column, word_class("takings")) for column in self.numbers)
        if is_sold and not named and _takings(self.draft, self.schema) is None:
            doubts = [self.draft.say("doubts", "revenue"), *doubts]
            name = self.draft.say("names", "revenue")
        self._add([name], body, doubts)

    def _add_balance(self, column: str, body: dict[str, Any], doubts: list[str]) -> None:
        last = self.schema.words(self.table.name)[-1:]
        # Beside a transaction it is a running balance, which no sum of rows gives.
        if word_class("events").intersection(last):
            return
        # "Counted on" dates a snapshot, and "opened on" or "purchased on" dates the thing itself.
        plain = word_class("time") | words_for("snapshots") | words_for("reading") | self.own
        dates = self.schema.times.dates(self.table.name)
        if any(self.own & words_for("series") or set(self._words(d)) <= plain for d in dates):
            body["snapshot"] = "last"
        doubts.append(self.draft.say("doubts", "snapshot" if "snapshot" in body else "undated"))
        self._add(self._names(column), body, doubts)

    def _add(self, names: list[str], body: dict[str, Any], doubts: list[str]) -> None:
        if name := next(filter(self.draft.is_free, names), None):
            self.draft.metrics.append(Drafted(name, body, self.table.name, doubts))

    def _summed(self, column: str, times: str = "") -> tuple[dict[str, Any], list[str]]:
        factors = " * ".join(self._sql(name) for name in (times, column) if name)
        body: dict[str, Any] = {"sql": f"SUM({factors})"}
        doubts = []
        money = word_class("money") | words_for("currencies") | words_for("more_money")
        if self._is(column, words_for("cents")):
            body = {"sql": f"SUM({factors}) / 100.0", "format": "currency"}
            doubts.append(self.draft.say("doubts", "cents"))
        elif times or (
            self._is(column, money)
            and not self._is(column, words_for("units") | word_class("units"))
        ):
            body["format"] = "currency"
        return body, doubts

    def _span(self) -> tuple[str, str] | None:
        """The dates between which a row is in force, if it is such a thing as a subscription."""
        dates = self.schema.times.dates(self.table.name)
        starts = [name for name in dates if self._is(name, words_for("starts"))]
        ends = [name for name in dates if self._is(name, words_for("ends"))]
        is_event = word_class("events").intersection(self.schema.words(self.table.name)[-1:])
        return (starts[0], ends[0]) if len(starts) == len(ends) == 1 and not is_event else None

    def _while_active(self, doubts: list[str]) -> dict[str, Any]:
        assert self.span
        doubts.append(self.draft.say("doubts", "active", end=self.span[1]))
        return {"active": [f"{self.table.name}.{name}" for name in self.span]}

    def _names(self, column: str) -> list[str]:
        """What to call its sum: as the column, or else after the table too."""
        words = self._telling(column)
        own = plain_name(column)
        if not has_chinese(column):
            noise = words_for("currencies") | words_for("cents")
            said = [word for word in own.split() if singular(word) not in noise]
            # With a table's prefix or a short form in it, the schema's words read better.
            telling = [singular(word) for word in said if word not in word_class("glue")]
            same = [word for word in telling if word not in self.own] == words
            own = " ".join(said if same else words) or "amount"
        first = self.draft.say("names", "units") if words == ["quantity"] else own
        after_table = self.draft.say("names", "amount", row=self.row, column=own)
        is_main = self.table is self.draft.ranked[0]
        if own in words_for("bare") or (own in words_for("costs") and not is_main):
            return [after_table]
        return [first, own if set(self._words(column)) >= self.own else after_table]

    def _things(self, column: str) -> str:
        """What an identifier names, as in "customers". Empty if it is no such column."""
        words = self._words(column)
        is_id = self.schema.is_identifier(self.table.name, column)
        if not is_id or words[-1] == "code" or self.schema.times.form(self.table.name, column):
            return ""
        if any(
            word in words or (has_chinese(word) and word in column)
            for word in words_for("not_things")
        ):
            return ""
        if has_chinese(column):
            return re.sub(load("drafting")["id_ending"], "", plain_name(column))
        named = [word for word in words if word not in word_class("identifiers")]
        if self.schema.key(self.table.name) == (column,):
            named = list(self.schema.words(self.table.name))
        elif named[:-1] and set(named[:-1]) <= self.own:
            named = named[-1:]
        return _plural(" ".join(named)) if named else ""

    def _is_target(self, column: str) -> bool:
        named = self._is(column, word_class("targets") - {"plan"})
        summable = not self._is(column, word_class("not_additive"))
        return summable and (named or (self.holds_targets and self._is_amount(column)))

    def _is_balance(self, column: str) -> bool:
        counted = self.own & word_class("balances") and self._is_amount(column)
        counted = counted and not self._is(column, words_for("costs"))
        named = self._is(column, word_class("balances"))
        limits = word_class("not_additive") - {"balance"}
        return bool(named or counted) and not self._is(column, limits)

    def _is_amount(self, column: str) -> bool:
        ref = Ref(table=self.table.name, column=column)
        says_more = set(self._words(column)) - word_class("time")
        if self._is(column, words_for("each")) and self._is(column, word_class("money")):
            return False
        return self.schema.is_additive(ref) and not self.schema.is_rate(ref) and bool(says_more)

    def _has_metrics(self) -> bool:
        return any(metric.table == self.table.name for metric in self.draft.metrics)

    def _telling(self, column: str) -> list[str]:
        """A column's words, without its table's and its currency."""
        noise = self.own | words_for("currencies") | words_for("cents")
        kept = [word for word in self._words(column) if word not in noise]
        return kept or [word for word in self._words(column) if word in self.own]

    def _words(self, column: str) -> tuple[str, ...]:
        return self.schema.words(self.table.name, column)

    def _is(self, column: str, words: frozenset[str]) -> bool:
        return not words.isdisjoint(self._words(column))

    def _sql(self, column: str) -> str:
        return self.draft.column_sql(self.table, column)


def _plural(noun: str) -> str:
    if re.search(r"[^aeiou]y$", noun):
        return noun[:-1] + "ies"
    return noun + ("es" if noun.endswith(("s", "x", "ch", "sh")) else "s")


def _named(draft: Draft, schema: Schema, words: frozenset[str]) -> Drafted | None:
    """The first metric whose name is one of `words`, perhaps with "total" or the like."""
    for metric in draft.metrics:
        own = set(schema.split(metric.name)) - words_for("bare") - word_class("counting")
        if own and own <= words and "target_of" not in metric.body:
            return metric
    return None


def _takings(draft: Draft, schema: Schema) -> Drafted | None:
    return _named(draft, schema, word_class("takings"))


def _actual(draft: Draft, schema: Schema, about: set[str]) -> Drafted | None:
    """The metric that a target is set for: the one that it names, or else the takings."""
    if about <= word_class("takings"):
        amounts = [m for m in draft.metrics if m.body.get("format") == "currency"]
        return _takings(draft, schema) or (amounts[0] if len(amounts) == 1 else None)
    return _named(
        draft, schema, word_class("units") if about <= word_class("units") else frozenset(about)
    )


def _add_ratios(draft: Draft, schema: Schema) -> None:
    if (takings := _takings(draft, schema)) is None:
        return

    def add(name: str, body: dict[str, Any], *doubts: str) -> Drafted | None:
        if not draft.is_free(name := draft.say("names", name)):
            return None
        draft.metrics.append(Drafted(name, body, takings.table, list(doubts)))
        return draft.metrics[-1]

    profit = _named(draft, schema, word_class("profits"))
    cost = _named(draft, schema, frozenset({"cost"}))
    if profit is None and cost and cost.table == takings.table:
        formula = " - ".join(each.name.replace(" ", "_") for each in (takings, cost))
        doubt = draft.say("doubts", "profit", revenue=takings.name, cost=cost.name)
        profit = add("profit", {"formula": formula, "format": "currency"}, doubt)
    if profit:
        short = (
            {"aliases": ["margin"]} if draft.language == "en" and draft.is_free("margin") else {}
        )
        add("margin", {"ratio": [profit.name, takings.name], "format": "percent", **short})
    counts = [metric for metric in draft.metrics if metric.body.get("sql", "").startswith("COUNT")]
    if orders := _named(replace(draft, metrics=counts), schema, frozenset({"order"})):
        add("average", {"ratio": [takings.name, orders.name], "format": "currency"})
