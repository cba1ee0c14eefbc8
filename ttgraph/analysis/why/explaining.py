"""From a figure and its base to an account of the change between them."""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from ttgraph.analysis.why.asking import Asker, Key, Table
from ttgraph.analysis.why.comparison import Comparison, comparison_of, refusal
from ttgraph.analysis.why.cubes import BASE, NOW, PER_BASE, PER_NOW, Cubes, Slice
from ttgraph.analysis.why.dimensions import dimensions_for, entity_for, is_sampled_whole, named
from ttgraph.analysis.why.explanation import Account, Explanation, Split
from ttgraph.analysis.why.makeup import Makeup, makeup_of
from ttgraph.analysis.why.movement import rules_for
from ttgraph.analysis.why.paragraph import told
from ttgraph.analysis.why.slices import Slices
from ttgraph.analysis.why.splits import (
    Scale,
    by_value,
    mix_effect,
    most_telling,
    term_effects,
    turnover,
)
from ttgraph.analysis.why.survey import Survey
from ttgraph.analysis.why.walk import best_fitting, is_beyond_noise, walk
from ttgraph.charts import inline
from ttgraph.language import Formatter
from ttgraph.plans import Aggregate, Labels, Plan, Shift, traits_of
from ttgraph.semantics import Ref, Refusal
from ttgraph.sources import Result

LARGEST_PARTS = 3
_ROUNDING = 0.02
"""How far a ratio may be from its two sums, as when its SQL rounds it."""


def explain_change(
    plan: Plan | None,
    given: Result | None,
    asker: Asker,
    formatter: Formatter,
    keys: Iterable[Key] = ((),),
    presumed: int = 0,
) -> dict[Key, Explanation]:
    """`plan` names the figure, and may name its base. `given` is what its own query gave.

    `keys` are the rows of its sections. `presumed` is the sign of the change that was asked about.
    """
    if plan is None:
        raise refusal(asker.language, "no_plan")
    comparison = comparison_of(plan, asker.schema, asker.occasion, asker.language)
    inquiry = _Inquiry(comparison, makeup_of(asker.schema, comparison), asker, formatter)
    if given and given.rows and not plan.groups:
        # The SQL may say more than its plan does, as a reviewer's own may.
        for measure, value in zip(plan.columns, given.rows[0], strict=False):
            walked = inquiry.totals.value((), comparison.measure) or 0
            if measure == comparison.measure and not math.isclose(value or 0, walked, abs_tol=1e-9):
                raise refusal(asker.language, "no_plan")
    # Of two periods that are both named, either may be the one that the words start from.
    presumed = presumed if isinstance(comparison.base, Shift) else 0
    field = inquiry.totals.fields[comparison.measure]
    names = comparison.names(inquiry.labels, asker.occasion, formatter)
    return {key: told(inquiry.account(key), field, names, formatter, presumed) for key in keys}


class _Inquiry:
    def __init__(
        self, comparison: Comparison, makeup: Makeup, asker: Asker, formatter: Formatter
    ) -> None:
        self._comparison, self._makeup = comparison, makeup
        self._asker, self._formatter = asker, formatter
        self.labels = Labels(asker.schema, asker.language)
        terms = [each for pair in makeup.terms.items() for each in pair]
        measures = (comparison.measure, comparison.base, *filter(None, makeup.columns), *terms)
        about = self.labels.measure(comparison.measure)
        self.totals = asker.ask(comparison.asking(*measures), about)

    def account(self, key: Key) -> Account:
        comparison, totals = self._comparison, self.totals
        now, base = (totals.value(key, each) for each in (comparison.measure, comparison.base))
        account = Account(now, base, totals.sql)
        if now is None or base is None:
            return account
        account.splits += self._by_terms(key, account)
        if scale := self._scale(key, now, base):
            self._walk(key, scale, account)
            account.splits += self._by_turnover(key, account) if scale.factor is None else []
        else:
            account.verdict = "whole"
        return account

    @cached_property
    def _survey(self) -> Survey:
        schema, comparison, makeup = self._asker.schema, self._comparison, self._makeup
        if comparison.groups:
            dimensions = named(schema, comparison.groups)
        else:
            dimensions = dimensions_for(schema, makeup.homes, comparison.plan.via, makeup.reads)
            dimensions = [each for each in dimensions if each.ref != self._entity]
        dimensions = [each for each in dimensions if each.ref not in self._asker.per]
        is_small = all(is_sampled_whole(schema, home) for home in makeup.homes)
        survey = Survey(
            self._asker,
            comparison,
            dimensions,
            makeup.columns,
            self.totals,
            is_small_table=is_small,
        )
        survey.take(may_overlap=traits_of(schema, comparison.measure).counts)
        return survey

    @cached_property
    def _entity(self) -> Ref | None:
        return entity_for(self._asker.schema, self._makeup.homes, self._comparison.plan.via)

    @cached_property
    def _by_entity(self) -> Table | None:
        """The figure for each customer, or the like."""
        comparison, asker, entity = self._comparison, self._asker, self._entity
        if entity is None or comparison.targets is not None or entity in asker.per:
            return None
        plan = comparison.asking(comparison.measure, comparison.base, groups=(entity,))
        try:
            table = asker.ask(plan, self.labels.name(entity))
        except Refusal:
            return None
        return None if table.truncated else table

    @cached_property
    def _per(self) -> str:
        """The name of the volume, or of a ratio's denominator."""
        per = self._makeup.per
        if isinstance(per, Aggregate) and per.function == "count":
            return self.labels.rows(self._makeup.homes[0] if per.of.sql else per.of.table)
        return self.labels.measure(per) if per else ""

    def _scale(self, key: Key, now: float, base: float) -> Scale | None:
        """None unless the figure is a sum, or is the ratio of two."""
        makeup = self._makeup
        sums = np.array([self.totals.value(key, each) or 0.0 for each in makeup.columns])
        scale = Scale(sums, makeup.factor)
        fits = (
            own is not None and math.isclose(own, given, rel_tol=_ROUNDING, abs_tol=1e-9)
            for own, given in zip(scale.levels(sums), (now, base), strict=True)
        )
        return scale if makeup.columns[NOW] and all(fits) else None

    def _walk(self, key: Key, scale: Scale, account: Account) -> None:
        survey, account.is_ratio = self._survey, scale.factor is not None
        cubes = survey.cubes(key)
        values = by_value(cubes)
        if not values:
            account.verdict = "whole" if survey.dimensions and not cubes.roots else "no_dimension"
            account.splits += self._by_price(scale, account, None)
            return
        slices = Slices(survey, cubes, scale, self._formatter)
        rules = rules_for(cubes.finest, is_ratio=scale.factor is not None)
        movement = best_fitting(cubes, rules)
        found = walk(cubes, movement)
        shifted = _shifted(cubes, scale, account.change) if scale.factor is not None else []
        account.drivers = slices.drivers([*shifted, *found], shifted, account.change)
        account.overlaps = not cubes.adds_up
        first = shifted[0][0][0] if shifted else None
        if not account.drivers:
            beyond = is_beyond_noise(cubes, movement)
            account.verdict = "unknown" if beyond is None else "even" if beyond else "noise"
            number, account.largest = slices.largest(values, LARGEST_PARTS, account.change)
            order = dict.fromkeys([number, *sorted(values)])
            account.looked_at = [inline(survey.fields[each].label) for each in order]
        if self._makeup.per and cubes.adds_up:
            account.weighed_by = self._per
            mixed = most_telling(values) if first is None else first
            is_weighed = scale.totals[[PER_NOW, PER_BASE]].all()
            mix = (mixed, mix_effect(values[mixed])) if is_weighed else None
            account.splits += self._by_price(scale, account, mix)

    def _by_terms(self, key: Key, account: Account) -> list[Split]:
        terms, value = self._makeup.terms, self.totals.value
        now = {term: value(key, term) or 0.0 for term in terms}
        base = {term: value(key, earlier) or 0.0 for term, earlier in terms.items()}
        effects = term_effects(self._makeup.formula, now, base) if terms else None
        if not effects or not _adds_up(effects.values(), account):
            return []
        parts = {self.labels.measure(term): effect for term, effect in effects.items()}
        return [Split("terms", parts, self.totals.sql)] if len(parts) == len(effects) else []

    def _by_price(
        self, scale: Scale, account: Account, mix: tuple[int, float] | None
    ) -> list[Split]:
        """Mix and rate, of a ratio. Volume, mix and price, of a value."""
        sums, per = scale.totals, self._makeup.per
        if per is None or not sums[[PER_NOW, PER_BASE]].all():
            return []
        parts, about, sql = {}, {"per": self._per}, self.totals.sql
        if scale.factor is None:
            parts["volume"] = (sums[PER_NOW] / sums[PER_BASE] - 1) * sums[BASE]
        if mix:
            parts["mix"] = mix[1] * (scale.factor or sums[PER_NOW])
            about["dimension"] = inline(self._survey.fields[mix[0]].label)
            sql = self._survey.sql_for(((mix[0], 0),))
        parts["rate" if scale.factor else "price"] = account.change - sum(parts.values())
        if scale.factor:
            return [Split("mix", parts, sql, about)] if mix else []
        return [Split("price_and_mix" if mix else "price", parts, sql, about)]

    def _by_turnover(self, key: Key, account: Account) -> list[Split]:
        """New, lost and continuing: customers, or else the values of a dimension."""
        options: list[tuple[str, Sequence[Sequence[object]], str]] = []
        if table := self._by_entity:
            rows = [row[1:] for row in table.rows.get(key, [])]
            options.append((table.fields[table.plan.groups[0]].label, rows, table.sql))
        elif self._comparison.targets is None:
            survey = self._survey
            options += [
                (survey.fields[n].label, sums[:, [NOW, BASE]].tolist(), survey.sql_for(((n, 0),)))
                for n, sums in by_value(survey.cubes(key)).items()
            ]
        splits = []
        for label, rows_of, sql in options:
            parts, counts = turnover(np.nan_to_num(np.array(rows_of, float).reshape(-1, 2)))
            if (counts["new"] or counts["lost"]) and _adds_up(parts.values(), account):
                splits.append(Split("turnover", parts, sql, {"things": label}, counts))
        # Of several dimensions, the coarsest: a lost country is also all of its lost cities.
        return sorted(splits, key=lambda split: sum(split.counts.values()))[:1]


def _shifted(cubes: Cubes, scale: Scale, change: float) -> list[Slice]:
    """The slice whose share of a ratio's denominator stands out, if that is most of the change."""
    values = by_value(cubes)
    if not any(mix_effect(sums) * (scale.factor or 1) * change > 0 for sums in values.values()):
        return []
    rules = rules_for(cubes.finest, is_ratio=False, columns=(PER_NOW, PER_BASE))
    for where in walk(cubes, best_fitting(cubes, rules))[:1]:
        sums = cubes.sums(where)
        if sums is not None:
            mix = mix_effect(np.stack([sums, scale.totals - sums])) * (scale.factor or 1)
            if mix * change > change**2 / 2:
                return [where]
    return []


def _adds_up(parts: Iterable[float], account: Account) -> bool:
    size = abs(account.now or 0.0) + abs(account.base or 0.0)
    return math.isclose(math.fsum(parts), account.change, abs_tol=1e-6 * size)
