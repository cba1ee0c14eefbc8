"""The Inspector tab."""

from collections import defaultdict
from typing import Any

import gradio as gr

from ttgraph.errors import TTGraphError
from ttgraph.graph import Trace
from ttgraph.tools import events_of
from ttgraph.ui.rendering import Updates, panel, problem, render
from ttgraph.ui.site import Site
from ttgraph.ui.visit import Visit


class InspectorTab:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._run = gr.Dropdown(label="Turn or report", allow_custom_value=True)
        self._details = panel("inspection")
        self.outputs = [self._run, self._details]
        self._run.input(self._chosen, self._run, self.outputs, show_progress="hidden")

    def show(self, visit: Visit) -> Updates:
        runs = list(visit.runs)[::-1]
        if not runs:
            return {self._run: gr.update(choices=[]), self._details: render("inspector", "welcome")}
        trace = next((trace for _, trace in runs if trace.id == visit.inspected), runs[0][1])
        try:
            events, error = events_of(self._site.agent.settings.home.expanduser(), trace.id), ""
        except (TTGraphError, OSError) as unreadable:
            events, error = [], problem(unreadable)
        return {
            self._run: gr.update(choices=[(title, t.id) for title, t in runs], value=trace.id),
            self._details: render("inspector", "run", trace, _below(trace), events) + error,
        }

    def _chosen(self, trace_id: str | None, request: gr.Request) -> Updates:
        visit = self._site.visit(request)
        visit.inspected = trace_id
        return self.show(visit)


def _below(trace: Trace) -> dict[str | None, list[dict[str, Any]]]:
    """The frames by their parent's id. Those at the top are under None."""
    frames = {frame["id"]: frame for frame in trace.frames}
    below = defaultdict(list)
    for frame in sorted(frames.values(), key=lambda frame: frame["turn"]):
        below[frame["parent"] if frame["parent"] in frames else None].append(frame)
    return dict(below)
