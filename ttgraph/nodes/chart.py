"""Choose a chart for each result that is to be drawn."""

from dataclasses import replace

from ttgraph.charts import choose_chart
from ttgraph.documents import is_empty, kind_of
from ttgraph.errors import TTGraphError
from ttgraph.nodes.progress import report_progress
from ttgraph.nodes.scopes import closing_frame, opened
from ttgraph.nodes.services import Services
from ttgraph.nodes.state import Item, Job, State, items_of, typed, updates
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
                    filled.period,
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
