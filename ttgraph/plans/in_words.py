"""Reads a plan back in plain words."""

from datetime import date, timedelta

from ttgraph.language import capital
from ttgraph.plans import algebra as a
from ttgraph.plans.conditions import Simple, subject, tables_tested
from ttgraph.plans.context import is_axis
from ttgraph.plans.days import TODAY, Days, TimeStep, move_of, stepped
from ttgraph.plans.labels import Labels
from ttgraph.plans.leaves import home_of
from ttgraph.plans.query import Binding
from ttgraph.plans.statement import Statement
from ttgraph.plans.traits import traits_of
from ttgraph.semantics import Ref, Refusal

_CHANGES = {
    "amount": "change_amount",
    "percent": "change_in_percent",
    "direction": "change_direction",
}


class Reading:
    def __init__(
        self, statement: Statement, labels: Labels, plan: a.Plan, days: Days | None
    ) -> None:
        self._statement, self._terms, self._schema = statement, statement.terms, statement.schema
        self._labels, self._say = labels, labels.say
        self._plan, self._days = plan, days
        self._bucketed = any(getattr(group, "grain", None) for group in plan.groups)

    def text(self) -> str:
        plan, say = self._plan, self._say
        groups = self._listed([self._group(group) for group in plan.groups])
        heads, relation = self._relation()
        if plan.measures:
            parts = [self._listed([self._measure(each, self._days) for each in heads])]
            parts += [say("by", groups)] if groups else []
        else:
            parts = [say("different" if plan.distinct else "listing", groups)]
        parts += dict.fromkeys(self._dates())
        if plan.where or plan.keep:
            parts.append(say("where", self._all((*plan.where, *plan.keep))))
        for table in self._statement.standing:
            rule = self._schema.definitions.tables[table].where
            parts += [say("always", self._labels.rows(table), _bare(rule.sql))] if rule else []
        parts += [relation] if relation else []
        parts += [say("totals")] if plan.totals else []
        return capital(say("comma").join([*parts, *self._order()]))

    def _relation(self) -> tuple[list[a.Measure], str]:
        """The measures, and a closing clause if each is only compared or shared in the same way."""
        measures, say = list(self._plan.measures), self._say
        last = measures[-1] if measures else None
        if isinstance(last, a.Share) and measures[:-1] in ([], [last.part]):
            if last.whole == a.Total(last.part):
                return [last.part], say("share_of_total")
            if isinstance(last.part, a.Where) and last.part.of == last.whole:
                return [last.whole], say("share_where", self._all(last.part.conditions))
        base = last.base if isinstance(last, a.Change) else last
        if not isinstance(base, a.Shift | a.During):
            if isinstance(last, a.Change) and measures == [last.of, base, last]:
                return [last.of], say("compare_all", self._measure(base, self._days))
            return measures, ""
        period = self._other_period(base)
        if isinstance(base, a.Shift) and measures == [base]:
            return [base.of], say("compare_previous", period)
        if not isinstance(last, a.Change):
            return measures, ""
        heads = [each.of for each in measures if isinstance(each, a.Change)]
        full = [(m, base.but(of=m), a.Change(m, base.but(of=m), last.shown)) for m in heads]
        if measures == [change for _, _, change in full]:
            return heads, say(f"compare_{last.shown}", period)
        if measures == [each for three in full for each in three]:
            return heads, say(f"compare_{'all' if last.shown == 'percent' else last.shown}", period)
        return measures, ""

    def _other_period(self, base: a.Shift | a.During) -> str:
        if isinstance(base, a.During):
            return self._span(Days.of(base.span))
        if self._days and not self._bucketed:
            return self._span(stepped(self._days, move_of(base)))
        if (base.by, base.count) in (("year", 1), ("previous", 1)):
            return self._say("year_before" if base.by == "year" else "one_before")
        return self._labels.moved(base, self._say("unit_previous"))

    def _dates(self) -> list[str]:
        say, days, found = self._say, self._days, []
        for ref, balance in self._statement.dates.items():
            entry = self._schema.definitions.tables.get(ref.table)
            if balance == "active":
                close = self._edge(days if days and days.has("end") else Days(TODAY), "end")
                by_bucket = any(map(is_axis, self._plan.groups))
                found += [self._span(days)] if by_bucket and days else []
                found.append(say("balance_active", say("each_bucket") if by_bucket else close))
                continue
            if days and entry and entry.time == (ref.table, ref.column):
                found.append(say("dated", self._labels.rows(ref.table), self._span(days)))
            elif days:
                found.append(say("with_date", self._column(ref), self._span(days)))
            found += [say(f"balance_{balance}", self._column(ref))] if balance else []
        return found

    def _listed(self, names: list[str]) -> str:
        return self._say("list").join(names)

    def _all(self, tests: tuple[a.Condition, ...]) -> str:
        return self._say("and").join(map(self._condition, tests))

    def _column(self, ref: Ref) -> str:
        """Its name, with its table's if other tables have a column of that name."""
        name, schema = self._labels.name(ref), self._schema
        if ref.column and ref.grain == "day":
            return self._column(ref.but(grain=None))
        if not ref.column or ref.since or ref.grain:
            return name
        owner = self._labels.name(Ref(table=ref.table))
        shared = sum(table.column(ref.column) is not None for table in schema.catalog.tables) > 1
        return self._say("owned", owner, name) if shared and owner not in name else name

    def _group(self, group: a.Group) -> str:
        if isinstance(group, a.Top):
            phrase = "the_rest" if group.descending else "the_rest_rising"
            return self._say(
                phrase, self._column(group.each), group.count, self._labels.measure(group.by)
            )
        if isinstance(group, a.Cohort | a.Age):
            return self._say("owned", self._column(group.each), self._labels.group(group))
        return self._column(group) if isinstance(group, Ref) else self._labels.group(group)

    def _measure(self, measure: a.Measure | str | None, days: Days | None) -> str:
        say, labels = self._say, self._labels

        def name(inner: a.Measure | str | None) -> str:
            text = self._measure(inner, days)
            return f"({text})" if isinstance(inner, a.Arithmetic) else text

        if not isinstance(measure, a.Measure):
            return say("nothing") if measure is None else measure
        if isinstance(measure, TimeStep):
            moved = None if self._bucketed else stepped(days, move_of(measure))
            text = labels.moved(measure, self._measure(measure.of, moved))
            is_last = not isinstance(measure.of, TimeStep)
            return say("of_window", text, self._span(moved)) if moved and is_last else text
        match measure:
            case a.Aggregate("sum", of):
                return say("sum_of", self._column(of))
            case a.Metric():
                return self._metric(measure)
            case a.Number(value):
                return self._value(value)
            case a.Where(of, conditions):
                return say("qualified", name(of), self._all(conditions))
            case a.Arithmetic(left, op, right):
                return say(f"sign {op}", name(left), name(right))
            case a.Share(part, whole):
                return say("percent_of", name(part), name(whole))
            case a.Change(of, base, shown):
                return say(_CHANGES[shown], name(of), name(base))
            case a.During(of, span):
                own = Days.of(span)
                text = self._measure(of, own)
                return say("of_window", text, self._span(own)) if own else text
            case a.Dated(of, ref):
                return say("by_date", name(of), self._column(ref))
            case a.Total(of, within) if within:
                return say("for_each", name(of), self._listed([self._group(g) for g in within]))
            case a.Overall(a.Where(a.Aggregate("max"), conditions)):
                return say("the_one", self._all(conditions))
            case a.Total(of) | a.Overall(of):
                return say("overall", name(of))
            case a.Rollup(_, of, per, keep):
                each = say("for_each", name(of), self._listed([self._group(g) for g in per]))
                return labels.aggregate(
                    measure, say("qualified", each, self._all(keep)) if keep else each
                )
            case a.Window(_, of, within, order):
                text = labels.window(measure, name(of))
                if order and not (len(order) == 1 and _is_onward(order[0])):
                    text = say("in_order", text, self._listed([self._sorted(o) for o in order]))
                groups = self._listed([self._group(group) for group in within])
                return say("within_each", text, groups) if within else text
            case a.Call(function, arguments):
                return f"{function}({self._listed([name(each) for each in arguments])})"
            case a.Case(when, then, otherwise):
                return say("if_then", self._condition(when), name(then), name(otherwise))
            case a.Truth(of):
                return say("whether", self._condition(of))
        return labels.measure(measure)

    def _metric(self, measure: a.Metric) -> str:
        name, traits = self._labels.measure(measure), traits_of(self._schema, measure)
        metric = self._schema.definitions.metrics[measure.name]
        if traits.additive and not traits.counts and not traits.balance and metric.sql:
            name = self._say("sum_of", name)
        return self._say("qualified", name, _bare(metric.where.sql)) if metric.where else name

    def _edge(self, days: Days, edge: str) -> str:
        limit = days.edge(edge, self._terms.occasion)
        if isinstance(limit, date):
            return str(limit - timedelta(days=edge == "end"))
        return self._value(limit)

    def _span(self, days: Days | None) -> str:
        edges = [edge for edge in ("start", "end") if days and days.has(edge)]
        if days is None or not edges:
            return self._say("span_ever")
        phrase = (
            "span_in" if len(edges) == 2 else "span_since" if edges == ["start"] else "span_until"
        )
        if days.moves[-1:] == ("before",):
            return self._say("span_before", self._edge(Days(days.span, days.moves[:-1]), "start"))
        if days.moves == ("previous:-1", "onward"):
            return self._say("span_after", self._edge(Days(days.span), "end"))
        return self._say(phrase, *(self._edge(days, edge) for edge in edges))

    def _value(self, value: object) -> str:
        if isinstance(value, Binding):
            return f"{{{self._terms.parameter(value)}}}"
        if isinstance(value, a.Measure):
            return self._measure(value, self._days)
        return self._group(value) if isinstance(value, Ref | a.Derived) else str(value)

    def _condition(self, test: a.Condition, *, negated: bool = False, each: str = "") -> str:
        """`each` names whose measures are tested."""

        def say(key: str, *parts: object) -> str:
            return self._say(f"not {key}" if negated else key, *parts)

        match test:
            case a.Not(of):
                if not negated and self._is_about_many(of):
                    return self._say("none_where", self._condition(of))
                return self._condition(of, negated=not negated, each=each)
            case a.And(parts) | a.Or(parts):
                glue = self._say("and" if isinstance(test, a.And) else "or")
                return say("any", glue.join(self._condition(part, each=each) for part in parts))
            case a.Exists(table, where):
                text = say("exists", self._labels.name(Ref(table=table)))
                return self._say("qualified", text, self._all(where)) if where else text
            case a.Named(name):
                return say("defined", self._labels.name(Ref(defined=name), "filters"))
            case a.Having(ref, inner):
                return self._condition(inner, negated=negated, each=self._column(ref))
            case a.AmongTop(ref, count, by, descending):
                phrase = "top" if descending else "bottom"
                text = self._say(phrase, self._column(ref), count, self._value(by))
                return say("any", text) if negated else text
            case a.Seen(ref, by):
                return say("seen", self._column(ref), self._value(by))
            case a.InPeriod(of, spans):
                periods = self._say("or").join(self._span(Days.of(span)) for span in spans)
                return say("during", self._column(of), periods)
        assert isinstance(test, Simple)
        name = self._value(subject(test))
        name = self._say("of_each", each, name) if each else name
        match test:
            case a.Compare(_, op, right):
                return say(op, name, self._value(right))
            case a.In(_, values):
                return say("=", name, self._say("or").join(map(self._value, values)))
            case a.Between(_, low, high):
                return say("between", name, self._value(low), self._value(high))
            case a.Matches(_, how, text):
                return say(how, name, text)
        return say("null", name)

    def _is_about_many(self, test: a.Condition) -> bool:
        """Whether it tests a table that has many rows for each one that is measured."""
        if not isinstance(test, a.Compare | a.In | a.Between | a.Matches | a.InPeriod):
            return False
        plan, schema = self._plan, self._schema
        listed = [t for g in plan.groups if isinstance(g, Ref) for t in schema.tables_of(g)]
        try:
            base = home_of(schema, plan.measures[0]) if plan.measures else listed[0]
        except (Refusal, IndexError):
            return False
        of = test.of if isinstance(test, a.InPeriod) else subject(test)
        if isinstance(of, Ref) and schema.nearest(of, base) != of:
            return False
        return not all(schema.joins.is_above(t, base) for t in tables_tested(schema, test))

    def _order(self) -> list[str]:
        plan, say = self._plan, self._say
        parts = [self._sorted(order) for order in plan.order]
        parts += [say("offset", plan.offset)] if plan.offset else []
        return [*parts, say("limit", plan.limit)] if plan.limit is not None else parts

    def _sorted(self, order: a.Order) -> str:
        by = order.by
        if isinstance(by, a.Change):
            name = self._say("change").lower()
        else:
            name = self._labels.measure(by) if isinstance(by, a.Measure) else self._group(by)
        return self._say("descending" if order.descending else "ascending", name)


def _is_onward(order: a.Order) -> bool:
    """Whether it is the order of time, which a running figure need not mention."""
    return is_axis(order.by) and not order.descending


def _bare(sql: str) -> str:
    return sql.replace('"', "").replace("`", "")
