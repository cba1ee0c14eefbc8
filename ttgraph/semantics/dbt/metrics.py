"""dbt's metrics, each as an aggregate or as a formula over other metrics."""

from collections.abc import Mapping
from dataclasses import replace

from sqlglot import exp

from ttgraph.semantics.dbt.filters import condition_of
from ttgraph.semantics.dbt.models import Data, Model, grain_of, part
from ttgraph.semantics.definitions import DbtRules, Formula, Metric
from ttgraph.semantics.definitions_sql import Mistake
from ttgraph.semantics.metrics_syntax import parse_over_metrics
from ttgraph.sources import GRAINS, quoted

_AGGREGATES = {
    "sum": "SUM({})",
    "min": "MIN({})",
    "max": "MAX({})",
    "average": "AVG({})",
    "count": "COUNT({})",
    "count_distinct": "COUNT(DISTINCT {})",
    "sum_boolean": "SUM(CASE WHEN {} THEN 1 ELSE 0 END)",
}
_TO_DATE = {"year": "ytd", "quarter": "qtd", "month": "mtd", "week": "wtd", "day": "closing"}
_SNAPSHOTS = {"min": "first", "max": "last"}


class Metrics:
    def __init__(self, models: list[Model], missing: Mapping[str, str], dialect: str) -> None:
        """`missing` has the models and measures whose table is not in the data, with the reason."""
        self._models = {model.name: model for model in models}
        self._measures = {
            each["name"]: (model, each)
            for model in models
            for each in model.data.get("measures") or ()
        }
        self._missing = missing
        self._dialect = dialect

    def read(self, data: Data) -> list[Metric]:
        """The metric, after any that it needs and that has no name in dbt."""
        name, params, needed = data["name"], part(data, "type_params"), []
        if data["type"] == "simple":
            metric = self._simple(name, params)
        elif data["type"] == "ratio":
            formula = f"{_input(params['numerator'])} / {_input(params['denominator'])}"
            metric = Metric(name=name, formula=formula, dbt=DbtRules())
        elif data["type"] == "derived":
            metric = Metric(name=name, formula=_derived(params), dbt=DbtRules())
        elif data["type"] == "cumulative":
            rules = part(params, "cumulative_type_params")
            base = rules.get("metric") or {"name": f"{name}__measure"}
            if not rules.get("metric"):
                needed = self.read({**base, "type": "simple", "type_params": params})
            over_days = DbtRules(over_days=rules.get("period_agg") or "first")
            formula = _cumulative(_input(base), params, rules)
            metric = Metric(name=name, formula=formula, dbt=over_days)
        else:
            raise Mistake(f"it is a {data['type']} metric")
        where = condition_of(data, part(params, "measure") if data["type"] == "simple" else {})
        label = data.get("label") or name
        metric = replace(
            metric,
            aliases=(label,) if label != name else (),
            description=data.get("description") or "",
            where=Formula(name=name, sql=where) if where else None,
        )
        return [*needed, metric]

    def _measure(self, name: str, params: Data) -> tuple[Model, Data]:
        """Newer manifests put the aggregate in the metric, and older ones in a measure."""
        own, named = part(params, "metric_aggregation_params"), part(params, "measure").get("name")
        if named in self._measures:
            return self._measures[named]
        if own.get("semantic_model") in self._models:
            return self._models[own["semantic_model"]], {**own, "name": params.get("expr") or name}
        source = str(own.get("semantic_model") or named)
        raise Mistake(self._missing.get(source, f"the manifest has no measure {source}"))

    def _simple(self, name: str, params: Data) -> Metric:
        model, measure = self._measure(name, params)
        tree, columns = model.expression(measure)
        sql = _aggregate(measure, tree.sql(self._dialect or None, comments=False))
        fills = (each.get("fill_nulls_with") for each in (params, part(params, "measure")))
        if (fill := next((each for each in fills if each is not None), None)) is not None:
            sql = f"COALESCE({sql}, {int(fill)})"
        time = model.time(measure.get("agg_time_dimension"))
        balance = part(measure, "non_additive_dimension")
        if balance and balance["name"] != time["name"]:
            raise Mistake(f"it is read on one {balance['name']}, but dated by {time['name']}")
        per = [model.column(model.entities[each]) for each in balance.get("window_groupings") or ()]
        counts = measure["agg"] == "sum_boolean" or (measure["agg"] == "sum" and tree.is_int)
        return Metric(
            name=name,
            sql=sql,
            columns=columns,
            format="integer" if counts else None,
            time=model.column(time),
            snapshot=_SNAPSHOTS[balance["window_choice"]] if balance else "",  # type: ignore[arg-type]
            dbt=DbtRules(tuple(per), grain=grain_of(time).removeprefix("day")),
        )


def _aggregate(measure: Data, value: str) -> str:
    kind, rules = measure["agg"], part(measure, "agg_params")
    if kind in _AGGREGATES:
        return _AGGREGATES[kind].format(value)
    if kind not in ("median", "percentile") or rules.get("use_approximate_percentile"):
        raise Mistake(f"it is an estimate, or another {kind} that only the warehouse has")
    function = "PERCENTILE_DISC" if rules.get("use_discrete_percentile") else "PERCENTILE_CONT"
    fraction = 0.5 if kind == "median" else float(rules["percentile"])
    return f"{function}({fraction}) WITHIN GROUP (ORDER BY {value})"


def _unit(grain: str) -> str:
    if grain.lower() not in GRAINS:
        raise Mistake(f"it goes by the {grain}, and only days to years are read")
    return grain.lower()


def _window(window: Data) -> str:
    return f"{int(window['count'])}, '{_unit(window['granularity'])}'"


def _input(data: Data) -> str:
    text = quoted(data["name"])
    if where := condition_of(data):
        text = f"({text} FILTER (WHERE also({where})))"
    if data.get("offset_window"):
        return f"earlier({text}, {_window(data['offset_window'])})"
    if data.get("offset_to_grain"):
        return f"first_day({text}, '{_unit(data['offset_to_grain'])}')"
    return text


def _derived(params: Data) -> str:
    inputs = {(each.get("alias") or each["name"]).lower(): each for each in params["metrics"]}

    def written(node: exp.Expr) -> exp.Expr:
        if not isinstance(node, exp.Column):
            return node
        if node.name.lower() not in inputs:
            raise Mistake(f"its formula has {node.name}, which is none of its inputs")
        return exp.Var(this=_input(inputs[node.name.lower()]))

    return parse_over_metrics(params["expr"]).transform(written).sql("duckdb", comments=False)


def _cumulative(base: str, params: Data, rules: Data) -> str:
    if window := rules.get("window") or params.get("window"):
        return f"rolling({base}, {_window(window)})"
    grain = rules.get("grain_to_date") or params.get("grain_to_date")
    return f"{_TO_DATE[_unit(grain)] if grain else 'cumulative'}({base})"
