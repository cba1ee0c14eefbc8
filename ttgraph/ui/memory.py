"""The Memory tab."""

from ttgraph.ui.tab import Sent, Tab
from ttgraph.ui.visit import View


class MemoryTab(Tab):
    name = "memory"

    def draw_memory(self, view: View) -> str:
        return self.render(view, "memories", view.desk.memories(view.memory_words))

    def on_search(self, view: View, sent: Sent) -> None:
        view.memory_words = sent["words"].strip()

    def on_forget(self, view: View, sent: Sent) -> None:
        view.desk.forget(sent["on"])

    def on_forget_all(self, view: View, sent: Sent) -> None:
        view.desk.forget_all()
