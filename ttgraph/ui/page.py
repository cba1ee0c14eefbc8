"""The tabs, and the one way from a click to a tab's action."""

import time
from collections.abc import Iterator, Sequence
from typing import Any

import gradio as gr

from ttgraph.ui.chat import ChatTab
from ttgraph.ui.inspector import InspectorTab
from ttgraph.ui.labels import labels_for
from ttgraph.ui.memory import MemoryTab
from ttgraph.ui.rendering import render
from ttgraph.ui.reports import ReportsTab
from ttgraph.ui.running import explained
from ttgraph.ui.saved import SavedTab
from ttgraph.ui.site import Site
from ttgraph.ui.tab import Sent, Tab, panel
from ttgraph.ui.visit import View

Updates = Iterator[dict[Any, Any]]
"""New values, by component."""


class Page:
    def __init__(self, site: Site) -> None:
        self._site, self._tabs, self._heads = site, dict[str, Tab](), dict[str, gr.Tab]()
        parts = site.agent.parts
        self._data = parts.source(site.source).label if parts.has_data(site.source) else None
        self._model = site.agent.model_name
        with gr.Blocks(title="ttgraph", analytics_enabled=False, fill_width=True) as self.blocks:
            self._header, self._status = panel("header"), panel("status")
            with gr.Tabs() as self._strip:
                for kind in (ChatTab, ReportsTab, SavedTab, MemoryTab, InspectorTab):
                    head = gr.Tab(labels_for("en")(kind.name), id=kind.name, render_children=True)
                    with head:
                        self._tabs[kind.name], self._heads[kind.name] = kind(site), head
            self._wire()
        # One browser's long report must not hold up another's question.
        self.blocks.queue(default_concurrency_limit=None, api_open=False)

    def _wire(self) -> None:
        panels = [each for tab in self._tabs.values() for each in tab.panels.values()]
        panels += [self._header, self._status]
        outputs = [*panels, self._strip, *self._heads.values()]
        how: Any = {"outputs": outputs, "show_progress": "hidden", "trigger_mode": "multiple"}
        self.blocks.load(self._load, **how)
        gr.on([each.submit for each in panels], self._act, **how)
        for name, head in self._heads.items():
            head.select(self._opener(name), **how)

    def _heard(self, request: gr.Request) -> View:
        view = self._site.view(request)
        with view.drawing:
            view.events_heard += 1
        return view

    def _load(self, request: gr.Request) -> Updates:
        view = self._heard(request)
        tab = self._tabs.get(view.tab, self._tabs["chat"])
        yield {head: gr.Tab(view.labels(name)) for name, head in self._heads.items()}
        view.tab = tab.name
        yield {self._strip: gr.Tabs(selected=tab.name)} | self._drawn(view, tab, [])
        # Another tab may be clicked from here on, so this one is filled and not chosen again.
        yield from self._run(view, tab, "open", Sent())

    def _opener(self, name: str) -> Any:
        def opened(request: gr.Request) -> Updates:
            view, tab = self._heard(request), self._tabs[name]
            # Gradio selects the first tab as it starts, and an action draws the one it brings up.
            is_start, view.has_tabs = name == "chat" and not view.has_tabs, True
            if is_start:
                # The page must not look ready before `_load` has chosen its tab.
                yield {self._header: gr.skip()}
            elif view.tab == name:
                yield self._drawn(view, tab, [])
            else:
                yield from self._perform(view, tab, "open", Sent())

        return opened

    def _act(self, event: gr.EventData, request: gr.Request) -> Updates:
        sent, view = Sent.by(event), self._heard(request)
        tab_name, _, name = sent["act"].partition(".")
        tab = self._tabs.get(tab_name or view.tab, self._tabs["chat"])
        if not name:
            # `panel.js` only wants the stream of drawings opened again.
            yield self._drawn(view, tab, [])
            return
        if tab.name != view.tab and name not in tab.quiet:
            view.tab = tab.name
            yield {self._strip: gr.Tabs(selected=tab.name)}
        yield from self._perform(view, tab, name, sent)

    def _perform(self, view: View, tab: Tab, name: str, sent: Sent) -> Updates:
        if name not in tab.quiet:
            view.tab, view.problem, view.news = tab.name, "", ""
        return self._run(view, tab, name, sent)

    def _run(self, view: View, tab: Tab, name: str, sent: Sent) -> Updates:
        try:
            for names in getattr(tab, f"on_{name}")(view, sent) or ():
                yield self._drawn(view, tab, names)
        except Exception as error:
            view.problem = explained(error, view.labels)
        yield self._drawn(view, tab, list(tab.panels))

    def _drawn(self, view: View, tab: Tab, names: Sequence[str]) -> dict[Any, Any]:
        """Two actions may run at once. Their drawings are dated, and a browser takes the later."""
        with view.drawing:
            drawn, about = {}, (self._data, self._model, self._site.as_of)
            try:
                for name in names:
                    drawn[tab.panels[name]] = getattr(tab, f"draw_{name}")(view)
            except Exception as error:
                view.problem = explained(error, view.labels)
            drawn[self._header] = render(view.labels, "parts", "header", view, *about)
            drawn[self._status] = render(view.labels, "parts", "status", view)
            return {each: f"<!--{time.time()}-->{html}" for each, html in drawn.items()}
