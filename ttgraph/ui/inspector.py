"""The Inspector tab."""

from collections import defaultdict
from typing import Any

from ttgraph.errors import TTGraphError
from ttgraph.graph import Trace
from ttgraph.tools import events_of
from ttgraph.ui.tab import Sent, Tab
from ttgraph.ui.visit import View


class InspectorTab(Tab):
    name = "inspector"

    def lay_out(self) -> None:
        self.add("inspection")

    def draw_inspection(self, view: View) -> str:
        runs = list(view.visit.runs)[::-1]
        if not runs:
            return self.render(view, "welcome")
        trace = view.inspected or runs[0].trace
        try:
            events, error = events_of(self.site.agent.parts.home, trace.id), ""
        except (TTGraphError, OSError) as unreadable:
            events, error = [], str(unreadable)
        return self.render(view, "run", runs, trace, _below(trace), events, error)

    def on_answer(self, view: View, sent: Sent) -> None:
        conversations = view.desk.conversations
        view.inspect(conversations.get(sent["on"]).question, conversations.trace(sent["on"]))

    def on_work(self, view: View, sent: Sent) -> None:
        if shown := view.work.shown:
            view.inspect(shown.order.title, shown.trace)

    def on_choose(self, view: View, sent: Sent) -> None:
        view.inspected = next((r.trace for r in list(view.visit.runs) if r.id == sent["run"]), None)


def _below(trace: Trace) -> dict[str | None, list[dict[str, Any]]]:
    """The frames by their parent's id. Those at the top are under None."""
    frames = {frame["id"]: frame for frame in trace.frames}
    below = defaultdict(list)
    for frame in sorted(frames.values(), key=lambda frame: frame["turn"]):
        below[frame["parent"] if frame["parent"] in frames else None].append(frame)
    return dict(below)
