"""Choose a chart for each result that is to be drawn."""

from dataclasses import replace
from functools import partial

from ttgraph.charts import choose_chart
from ttgraph.documents import Filled, is_empty, kind_of
from ttgraph.errors import TTGraphError
from ttgraph.nodes.progress import report_progress
from ttgraph.nodes.scopes import closing_frame, opened, own_items
from ttgraph.nodes.services import Services
from ttgraph.nodes.state import Item, Job, State, typed, updates
from ttgraph.reading import Presentation, read_presentation


def chart(state: State, services: Services) -> State:
    job = typed(Job, state["job"])
    report_progress("chart")
    drawn = []
    for item in own_items(state).values():
        filled = item.filled and item.filled.changed(partial(_drawn, item, job, services))
        if filled is not item.filled:
            drawn.append(replace(item, filled=filled))
    frame = closing_frame(state, services, "chart", after=None)
    return (opened(frame) if frame else State()) | {"placeholders": updates(*drawn)}


def _drawn(item: Item, job: Job, services: Services, filled: Filled, _path: str) -> Filled:
    if not filled.result or is_empty(filled.result) or filled.chart:
        return filled
    if kind_of(item.request, filled.query, filled.result) != "chart":
        return filled
    try:
        spec = choose_chart(
            _asked(item),
            filled.result,
            filled.fields,
            services.formatter(job.language),
            services.settings.charts,
            filled.period,
            filled.last_day,
        )
    except TTGraphError as error:
        return replace(filled, status="failed", error=str(error))
    return replace(filled, chart=spec)


def _asked(item: Item) -> Presentation:
    """A follow-up's words, such as "and as a pie", do not say what is shown."""
    asked = read_presentation(item.request.text)
    return replace(asked, subject="") if item.follows else asked
