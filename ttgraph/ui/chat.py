"""The Chat tab."""

from collections.abc import Callable, Iterator
from typing import Any

import gradio as gr

from ttgraph.errors import TTGraphError
from ttgraph.graph import Answer, Progress
from ttgraph.language import say
from ttgraph.logs import redact
from ttgraph.ui.rendering import Updates, action, panel, problem, render
from ttgraph.ui.running import Running
from ttgraph.ui.site import Site
from ttgraph.ui.visit import Exchange, Visit


class ChatTab:
    def __init__(self, site: Site, welcome: str) -> None:
        self._site, self._welcome = site, welcome
        with gr.Column(elem_id="conversation"):
            self.transcript, self._live = panel("transcript"), panel("live")
        with gr.Row():
            self._box = gr.Textbox(
                label="Message",
                placeholder="Ask a question, or type SQL",
                container=False,
                max_lines=8,
                autofocus=True,
                scale=1,
                elem_id="message",
            )
            send = gr.Button("Send", variant="primary", scale=0, min_width=90)
            restart = gr.Button("New conversation", scale=0, min_width=200)
        self.outputs = [self.transcript, self._live, self._box]
        shown: Any = {"outputs": self.outputs, "show_progress": "hidden"}
        gr.on([self._box.submit, send.click], self._send, self._box, **shown)
        self.transcript.submit(self._act, trigger_mode="multiple", **shown)
        restart.click(self._restart, **shown)

    def load(self, request: gr.Request) -> Iterator[Updates]:
        """The conversation as it stands. An answer that is under way is followed to its end."""
        visit = self._site.visit(request)
        asking = visit.asking if visit.asking and visit.asking[1].is_under_way else None
        yield self._show(visit)
        if asking:
            yield from self._watch(visit, *asking)

    def _show(self, visit: Visit) -> Updates:
        exchanges = [(each, _text(each.answer)) for each in list(visit.exchanges)]
        html = render("chat", "transcript", exchanges, visit.name) if exchanges else self._welcome
        return {self.transcript: html, self._live: ""}

    def _send(self, message: str | None, request: gr.Request) -> Iterator[Updates]:
        visit = self._site.visit(request)
        if message and message.strip():
            yield {self._box: ""}
            yield from self._ask(visit, message.strip())
        else:
            yield self._show(visit)

    def _ask(self, visit: Visit, message: str) -> Iterator[Updates]:
        site, thread, exchanges = self._site, visit.thread, visit.exchanges
        question = redact(message)

        def ask(progress: Callable[[Progress], None]) -> None:
            answer = site.agent.ask(
                message, thread, visit.user, site.as_of, source=site.source, on_progress=progress
            )
            visit.record(question, answer.trace, answer.files)
            exchanges.append(Exchange(question, answer, answer.approved_by))

        visit.asking = asking = (question, Running(ask))
        yield from self._watch(visit, *asking)

    def _watch(self, visit: Visit, question: str, running: Running) -> Iterator[Updates]:
        thread = visit.thread
        for _ in running.updates():
            if visit.thread != thread:
                break
            yield {self._live: render("chat", "live", question, running)}
        failure = {self._live: problem(running.error), self._box: question} if running.error else {}
        yield self._show(visit) | failure

    def _act(self, event: gr.EventData, request: gr.Request) -> Iterator[Updates]:
        visit, sent = self._site.visit(request), action(event)
        exchanges = list(visit.exchanges)
        exchange = next((each for each in exchanges if each.answer.trace.id == sent["on"]), None)
        if exchange and sent["act"] == "approve":
            yield self._approve(visit, exchange)
        elif exchange and exchange is exchanges[-1] and sent["value"] in exchange.answer.options:
            # A second click, or one in another tab, must not answer the question that comes next.
            if exchange.replied.acquire(blocking=False):
                yield self._show(visit)
                yield from self._ask(visit, sent["value"])
        else:
            yield self._show(visit) | {self._live: problem("The conversation has moved on.")}

    def _approve(self, visit: Visit, exchange: Exchange) -> Updates:
        try:
            self._site.agent.approve(exchange.answer, by=visit.name)
        except TTGraphError as error:
            return {self._live: problem(error)}
        exchange.approved_by = visit.name
        return self._show(visit)

    def _restart(self, request: gr.Request) -> Updates:
        visit = self._site.visit(request)
        visit.start_conversation()
        return self._show(visit)


def _text(answer: Answer) -> str:
    """An answer's text without the server's paths, for its files are shown or linked."""
    text = answer.text
    for path in answer.files:
        for language in ("en", "zh"):
            text = text.replace(say(language, "chart_saved", path=f"`{path}`"), "")
        text = text.replace(str(path), path.name)
    return text
