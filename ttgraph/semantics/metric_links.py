"""Ties each ratio, formula and target to the metrics that it names."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from sqlglot import exp

from ttgraph.semantics.definitions import Metric, name_key
from ttgraph.semantics.definitions_sql import Mistake, suggestion
from ttgraph.sources import Catalog

DEEPEST = 12
"""Formulas within formulas."""


class MetricLinks:
    def __init__(
        self,
        metrics: Mapping[str, Metric],
        written: Collection[str],
        other_names: Iterable[str],
        catalog: Catalog,
    ) -> None:
        """`written` has the names of faulty metrics too. Formulas may also use `other_names`."""
        self._metrics = metrics
        self._written = {name_key(name) for name in written}
        self._catalog = catalog
        self._others = {name_key(name) for name in other_names}
        self._names = {name_key(alias): m.name for m in metrics.values() for alias in m.aliases}
        self._names |= {name_key(name): name for name in metrics}
        self._done: dict[str, Metric] = {}

    def linked(self, name: str, path: tuple[str, ...] = ()) -> Metric:
        """The metric with its parts named exactly, and with all the columns that they read."""
        metric = self._find(name)
        if metric.name in path:
            kind = "ratio" if metric.ratio else "formula"
            raise Mistake(f"its {kind} goes round in a circle, through {metric.name}.")
        if len(path) > DEEPEST:
            raise Mistake(f"its formulas are more than {DEEPEST} deep. Write some of them out.")
        if metric.name not in self._done:
            self._done[metric.name] = self._link(metric, (*path, metric.name))
        return self._done[metric.name]

    def _find(self, name: str) -> Metric:
        if name in self._metrics:
            return self._metrics[name]
        if name_key(name) in self._names:
            return self._metrics[self._names[name_key(name)]]
        if name_key(name) in self._written:
            raise Mistake(f"it uses {name}, which has a mistake.")
        raise Mistake(f"there is no metric {name}.{suggestion(name, list(self._metrics))}")

    def _link(self, metric: Metric, path: tuple[str, ...]) -> Metric:
        if metric.target_of:
            metric = replace(metric, target_of=self._find(metric.target_of).name)
            if metric.target_of == metric.name:
                raise Mistake("it cannot be its own target. Name the metric that it is a plan for.")
        if not metric.ratio and not metric.formula:
            return metric
        parts = [self.linked(name, path) for name in metric.ratio or self._used(metric.formula)]
        columns = [column for part in parts for column in part.columns]
        columns += self._columns(metric.formula) if metric.formula else []
        if not columns:
            raise Mistake("its formula names no metric.")
        return replace(
            metric,
            ratio=(parts[0].name, parts[1].name) if metric.ratio else None,
            parts=tuple(dict.fromkeys(part.name for part in parts)),
            columns=tuple(dict.fromkeys(columns)),
        )

    def _used(self, formula: str) -> list[str]:
        """The names in it that are metrics, or that are nothing else."""
        columns = columns_in_formula(formula)
        names = [column.name for column in columns if column.table in ("", "metrics")]
        return [
            name
            for name in names
            if name_key(name) in self._written
            or name_key(name) in self._names
            or name_key(name) not in self._others
        ]

    def _columns(self, formula: str) -> list[tuple[str, str]]:
        """The columns that it aggregates by itself, as in `revenue / COUNT(orders.order_id)`."""
        found = []
        for column in columns_in_formula(formula):
            table = self._catalog.table(column.table)
            if table and column.find_ancestor(exp.AggFunc):
                found.append((table.name, (table.column(column.name) or table.columns[0]).name))
        return found


def columns_in_formula(formula: str) -> list[exp.Column]:
    # Its parser is slow to load, and most definitions have no formula.
    from ttgraph.semantics.metrics_syntax import parse_over_metrics

    return list(parse_over_metrics(formula).find_all(exp.Column, bfs=False))
