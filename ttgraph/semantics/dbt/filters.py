"""dbt's filter templates, as conditions in SQL over `metrics`."""

import ast
import re
from typing import Any

from ttgraph.semantics.dbt.models import Data, part
from ttgraph.semantics.definitions_sql import Mistake
from ttgraph.sources import GRAINS, quoted

_TAG = re.compile(r"\{\{(.*?)\}\}", re.DOTALL)
_TEST_OF_METRIC = re.compile(r"\s*\{\{\s*Metric\b([^{}]*)\}\}\s*([<>=!]{1,2}\s*-?[\d.]+)\s*")


def condition_of(*filtered: Data) -> str:
    """All the filters of a metric and its measure, or of an input. Empty if there are none."""
    given = (each for data in filtered for each in part(data, "filter").get("where_filters", ()))
    templates = dict.fromkeys(each["where_sql_template"] for each in given)
    return " AND ".join(f"({_condition(template)}\n)" for template in templates)


def _condition(template: str) -> str:
    if found := _TEST_OF_METRIC.fullmatch(template):
        _, (name, groups) = _call(f"Metric{found[1]}", "metric_name", "group_by")
        if len(groups or ()) == 1:
            metric = f"during(metrics.{quoted(name)}, metric_time = 'all time')"
            return f"passes({quoted(groups[0])}, {metric} {found[2]} AND {metric} IS NOT NULL)"
    return _TAG.sub(lambda tag: _name(tag[1]), template)


def _name(text: str) -> str:
    head, _, tail = text.strip().partition(".grain")
    if head.startswith("TimeDimension"):
        kind, (name, grain, path) = _call(head, "name", "time_granularity_name", "entity_path")
    else:
        kind, (name, path) = _call(head, "name", "entity_path")
        grain = _call(f"grain{tail}", "name")[1][0] if tail else None
    if kind not in ("Dimension", "TimeDimension", "Entity"):
        raise Mistake(f"its filter uses {kind} in a way that is not read")
    if grain and grain.lower() not in GRAINS:
        raise Mistake(f"its filter goes by the {grain}")
    return quoted("__".join([*(path or ()), name, *filter(None, [grain])]).lower())


def _call(text: str, *names: str) -> tuple[str, list[Any]]:
    """The name and the arguments of a call such as `Dimension('a__b')`. It is never run."""
    try:
        call = ast.parse(text.strip(), mode="eval").body
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Name):
            given = dict(zip(names[: len(call.args)], call.args, strict=True))
            given |= {str(each.arg): each.value for each in call.keywords}
            if given.keys() <= set(names):
                return call.func.id, [ast.literal_eval(given.get(n, "None")) for n in names]
    except (SyntaxError, ValueError):
        pass
    raise Mistake(f"its filter has {text.strip()}, which is not read")
