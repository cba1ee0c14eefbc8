"""The Chat tab."""

import gradio as gr

from ttgraph.graph import OnProgress
from ttgraph.logs import redact
from ttgraph.ui.running import Running
from ttgraph.ui.tab import Redrawn, Sent, Tab
from ttgraph.ui.visit import ANSWERS_AT_ONCE, View


class ChatTab(Tab):
    name = "chat"

    def lay_out(self) -> None:
        with gr.Row(elem_id="chat"):
            with gr.Column(scale=0, elem_id="side"):
                self.add("conversations")
            with gr.Column(scale=1, elem_id="talk"):
                with gr.Column(elem_id="conversation"):
                    self.add("transcript", "live")
                self.add("message")

    def draw_conversations(self, view: View) -> str:
        return self.render(view, "conversations", view.desk.conversations.all())

    def draw_transcript(self, view: View) -> str:
        exchanges = view.desk.conversations.read(view.conversation, view.answers_shown + 1)
        if not exchanges:
            return self.render(view, "welcome", view.welcome, self.site.agent.model_name)
        shown, templates = exchanges[-view.answers_shown :], view.desk.templates.all()
        has_more, is_idle = len(exchanges) > len(shown), not _under_way(view)
        return self.render(view, "transcript", shown, has_more, is_idle, templates)

    def draw_live(self, view: View) -> str:
        return self.render(view, "live", _under_way(view))

    def draw_message(self, view: View) -> str:
        return self.render(view, "message", view.unsent)

    def on_open(self, view: View, sent: Sent) -> Redrawn:
        """An answer that is under way is followed to its end."""
        view.conversation = sent["on"] or view.conversation
        view.answers_shown = ANSWERS_AT_ONCE
        for running in _under_way(view):
            yield from self._watch(view, running)

    def on_new(self, view: View, sent: Sent) -> None:
        view.conversation = view.desk.conversations.new_name()

    def on_earlier(self, view: View, sent: Sent) -> None:
        view.answers_shown += ANSWERS_AT_ONCE

    def on_delete(self, view: View, sent: Sent) -> None:
        for running in view.visit.asking.get(sent["on"], ()):
            running.stop()
        view.desk.conversations.delete(sent["on"])
        if sent["on"] == view.conversation:
            self.on_new(view, sent)

    def on_send(self, view: View, sent: Sent) -> Redrawn:
        """With `on`, the message is a choice that this exchange offered."""
        visit, thread, conversations = view.visit, view.conversation, view.desk.conversations
        message, view.unsent = sent["message"].strip(), ""
        if not message:
            return

        def answer(progress: OnProgress) -> None:
            conversations.ask(thread, message, progress, replying_to=sent["on"])
            for last in conversations.read(thread, 1):
                view.inspect(last.question, conversations.trace(last.id))

        with visit.starting:
            waiting = _under_way(view)
            running = Running(
                answer, view.labels, redact(message), waiting[-1] if waiting else None
            )
            busy = {name: all for name, all in visit.asking.items() if all[-1].is_under_way}
            visit.asking = busy | {thread: [*waiting, running]}
        yield from self._watch(view, running)

    def on_stop(self, view: View, sent: Sent) -> None:
        for running in reversed(_under_way(view)):
            running.stop()

    def on_approve(self, view: View, sent: Sent) -> None:
        view.desk.conversations.approve(sent["on"], view.visit.name)

    def on_withdraw(self, view: View, sent: Sent) -> None:
        view.desk.conversations.withdraw(sent["on"])

    def on_add(self, view: View, sent: Sent) -> None:
        view.desk.templates.add(sent["template"], sent["heading"], sent["words"])
        view.news = view.labels("added", name=view.desk.templates.path(sent["template"]).name)

    def _watch(self, view: View, running: Running) -> Redrawn:
        thread, names = view.conversation, list(self.panels)
        for _ in running.updates():
            if view.conversation != thread:
                return
            yield names
            names = ["live"]
        if running.error:
            view.problem, view.unsent = running.error, running.title


def _under_way(view: View) -> list[Running]:
    return [each for each in view.visit.asking.get(view.conversation, ()) if each.is_under_way]
