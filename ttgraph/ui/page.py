"""The three tabs, and the ways from one to another."""

from typing import Any

import gradio as gr

from ttgraph.ui.chat import ChatTab
from ttgraph.ui.inspector import InspectorTab
from ttgraph.ui.rendering import Updates, action, panel, render
from ttgraph.ui.reports import ReportsTab
from ttgraph.ui.site import Site


def build_page(site: Site) -> gr.Blocks:
    parts = site.agent.parts
    ladder = parts.ladder(site.source) if parts.has_data(site.source) else None
    model = site.agent.model_name
    with gr.Blocks(title="ttgraph", analytics_enabled=False) as page:
        header = panel("header")
        with gr.Tabs() as tabs:
            with gr.Tab("Chat", id="chat"):
                chat = ChatTab(site, render("chat", "welcome", ladder, model))
            with gr.Tab("Reports", id="reports", render_children=True):
                reports = ReportsTab(site)
            with gr.Tab("Inspector", id="inspector", render_children=True) as inspector_tab:
                inspector = InspectorTab(site)

        def heading(request: gr.Request) -> str:
            visit, data = site.visit(request), ladder.source.label if ladder else None
            return render("parts", "header", data, model, visit.name, site.as_of)

        def inspect(event: gr.EventData, request: gr.Request) -> Updates:
            site.visit(request).inspected = action(event)["on"]
            return {tabs: gr.Tabs(selected="inspector")} | opened(request)

        def opened(request: gr.Request) -> Updates:
            return inspector.show(site.visit(request))

        quietly: Any = {"show_progress": "hidden"}
        page.load(heading, outputs=header, **quietly)
        page.load(chat.load, outputs=chat.outputs, **quietly)
        page.load(reports.load, outputs=reports.outputs, **quietly)
        links = [chat.transcript.select, reports.work.select]
        gr.on(links, inspect, outputs=[tabs, *inspector.outputs], **quietly)
        inspector_tab.select(opened, outputs=inspector.outputs, **quietly)
    # One browser's long report must not hold up another's question.
    return page.queue(default_concurrency_limit=None, api_open=False)  # type: ignore[no-any-return]
