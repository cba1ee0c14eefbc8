"""Choose a chart for each result that is to be drawn."""

from dataclasses import replace

from ttgraph.charts import asked_kind, choose_chart
from ttgraph.documents import Filled, is_empty, kind_of
from ttgraph.errors import TTGraphError
from ttgraph.language import Period
from ttgraph.nodes.progress import report_progress
from ttgraph.nodes.scopes import closing_frame, opened
from ttgraph.nodes.services import Services
from ttgraph.nodes.state import Item, Job, State, items_of, typed, updates


def chart(state: State, services: Services) -> State:
    job = typed(Job, state["job"])
    report_progress("chart")
    formatter, drawn = services.formatter(job.language), []
    for item in items_of(state).values():
        filled = item.filled
        if not filled or not filled.result or is_empty(filled.result) or filled.chart:
            continue
        if kind_of(item.request, filled.query, filled.result) == "chart":
            try:
                spec = choose_chart(
                    _wording(item),
                    filled.result,
                    filled.fields,
                    formatter,
                    services.settings.charts,
                    period_covered(filled),
                )
                filled = replace(filled, chart=spec)
            except TTGraphError as error:
                filled = replace(filled, status="failed", error=str(error))
            drawn.append(replace(item, filled=filled))
    frame = closing_frame(state, services, "chart", after=None)
    return (opened(frame) if frame else State()) | {"placeholders": updates(*drawn)}


def _wording(item: Item) -> str:
    text = item.request.text
    return f"{asked_kind(text) or ''} chart" if item.follows else text


def period_covered(filled: Filled) -> Period | None:
    """The one period that a query is bound to, if there is one."""
    bindings = filled.query.bindings if filled.query else {}
    edges = [
        (binding.edge, filled.params[name])
        for name, binding in bindings.items()
        if binding.kind == "period" and not binding.shift and name in filled.params
    ]
    days = dict(edges)
    if len(edges) != 2 or len(days) != 2:
        return None
    start, end = days["start"], days["end"]
    whole = (
        Period.of(grain, start) for grain in ("day", "week", "month", "quarter", "half", "year")
    )
    return next((each for each in whole if each.end == end), Period(start, end, "range"))
