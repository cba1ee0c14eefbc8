"""Choose a chart for each result that is to be drawn."""

from dataclasses import replace

from ttgraph.charts import choose_chart
from ttgraph.documents import Filled, is_empty, kind_of
from ttgraph.errors import TTGraphError
from ttgraph.language import Period
from ttgraph.nodes.progress import report_progress
from ttgraph.nodes.scopes import closing_frame, opened
from ttgraph.nodes.services import Services
from ttgraph.nodes.state import Item, Job, State, items_of, typed, updates
from ttgraph.plans import Occasion
from ttgraph.reading import Presentation, read_presentation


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
                    _asked(item),
                    filled.result,
                    filled.fields,
                    formatter,
                    services.settings.charts,
                    period_covered(filled, job.occasion),
                    filled.last_day,
                )
                filled = replace(filled, chart=spec)
            except TTGraphError as error:
                filled = replace(filled, status="failed", error=str(error))
            drawn.append(replace(item, filled=filled))
    frame = closing_frame(state, services, "chart", after=None)
    return (opened(frame) if frame else State()) | {"placeholders": updates(*drawn)}


def _asked(item: Item) -> Presentation:
    """A follow-up's words, such as "and as a pie", do not say what is shown."""
    asked = read_presentation(item.request.text)
    return replace(asked, subject="") if item.follows else asked


def period_covered(filled: Filled, occasion: Occasion) -> Period | None:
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
        Period.around(start, grain, first_month)
        for grain in ("day", "week", "month", "quarter", "half", "year")
        for first_month in (1, occasion.fiscal_year_start)
    )
    return next(
        (each for each in whole if (each.start, each.end) == (start, end)),
        Period(start, end, "range"),
    )
