"""SQL for a measure that is made of other measures of the same cell."""

from collections.abc import Callable
from typing import Any

from sqlglot import exp

from ttgraph.plans import algebra as a
from ttgraph.plans.conditions import Simple, negation, simple
from ttgraph.plans.dialects import not_null, or_zero, wrapped
from ttgraph.plans.leaves import SqlAround
from ttgraph.plans.terms import Terms
from ttgraph.plans.traits import traits_of
from ttgraph.semantics import Refusal

Composed = a.Number | a.Arithmetic | a.Share | a.Change | a.Call | a.Case | a.Truth | SqlAround
_DIGITS_COMPARED = 10**6
"""Sums of floats that are equal on paper differ in their last digits."""


class Arithmetic:
    def __init__(
        self, terms: Terms, operand: Callable[[Any], exp.Expr], *, grouped: bool, strict: bool
    ) -> None:
        """With `strict`, a missing sum never counts as 0."""
        self._terms = terms
        self._operand = operand
        self._grouped = grouped
        self._strict = strict

    def of(self, measure: Composed) -> exp.Expr:
        value, divided = self.value, self._terms.dialect.divided
        match measure:
            case a.Number(number):
                return self._terms.value(number)
            case a.Arithmetic(left, "*", right):
                return exp.Mul(this=value(left), expression=value(right))
            case a.Arithmetic(left, "/", right):
                return divided(value(left), value(right))
            case a.Arithmetic():
                return self._sum(measure)
            case a.Share(part, whole):
                return divided(self._or_zero(part), value(whole), 100)
            case a.Change():
                return self._change(measure)
            case a.Call(function, arguments):
                return self._terms.dialect.function(function, [value(each) for each in arguments])
            case a.Case(when, then, otherwise):
                case = exp.case().when(self.test(when), value(then))
                return case if otherwise is None else case.else_(value(otherwise))
            case a.Truth(of):
                return exp.paren(self.test(of))
        assert isinstance(measure, SqlAround)
        parts = [value(part) for part in measure.parts]
        return measure.node.transform(
            lambda node: parts[int(node.name)].copy() if isinstance(node, exp.Placeholder) else node
        )

    def test(self, each: a.Condition) -> exp.Expr:
        if isinstance(each, a.Not):
            return negation(self.test(each.of), each)
        if isinstance(each, a.And | a.Or):
            joined = exp.and_ if isinstance(each, a.And) else exp.or_
            return exp.paren(joined(*map(self.test, each.parts)))
        if not isinstance(each, Simple):
            raise Refusal("A test of single rows stands among tests of measures. Use WHERE for it.")
        return simple(each, self.value, self._terms.dialect)

    def value(self, part: Any) -> exp.Expr:
        return wrapped(
            self._operand(part) if isinstance(part, a.Operand) else self._terms.value(part)
        )

    def _sums(self, measure: a.Measure) -> bool:
        return not self._strict and traits_of(self._terms.schema, measure).sums

    def _or_zero(self, measure: a.Measure) -> exp.Expr:
        return or_zero(self.value(measure)) if self._sums(measure) else self.value(measure)

    def _sum(self, measure: a.Arithmetic) -> exp.Expr:
        signed: list[tuple[str, a.Measure]] = []
        rest: a.Measure = measure
        while isinstance(rest, a.Arithmetic) and rest.op in "+-":
            signed.insert(0, (rest.op, rest.right))
            rest = rest.left
        parts = [each for each in (rest, *(m for _, m in signed)) if not isinstance(each, a.Number)]
        sums = [each for each in parts if self._sums(each)]
        value = self._or_zero if len(parts) > 1 else self.value
        node = value(rest)
        for op, each in signed:
            node = (exp.Add if op == "+" else exp.Sub)(this=node, expression=value(each))
        if len(parts) < 2 or len(sums) < len(parts):
            return node
        first, *others = map(self.value, sums)
        return exp.case().when(not_null(exp.Coalesce(this=first, expressions=others)), node)

    def _change(self, change: a.Change) -> exp.Expr:
        # A group that is new or lost has changed, but a whole period with no rows is no figure.
        fills = self._grouped and self._sums(change.of)
        is_target = traits_of(self._terms.schema, change.base).target_of
        now = self._or_zero(change.of) if fills else self.value(change.of)
        before = self._or_zero(change.base) if fills and not is_target else self.value(change.base)
        amount = exp.Sub(this=now, expression=before.copy())
        if change.shown == "amount":
            return amount
        if change.shown == "percent":
            return self._terms.dialect.divided(amount, exp.Abs(this=before), 100)
        scaled = exp.Mul(this=exp.paren(amount), expression=exp.convert(_DIGITS_COMPARED))
        rounded, direction = exp.Anonymous(this="ROUND", expressions=[scaled]), exp.case()
        for test, word in ((exp.GT, "up"), (exp.LT, "down"), (exp.EQ, "flat")):
            direction = direction.when(
                test(this=rounded, expression=exp.convert(0)), exp.convert(word)
            )
        return direction
