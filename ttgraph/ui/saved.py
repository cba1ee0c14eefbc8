"""The Saved tab: written reports and uploads."""

from ttgraph.ui.tab import Sent, Tab
from ttgraph.ui.visit import View, Work


class SavedTab(Tab):
    name = "saved"

    def draw_saved(self, view: View) -> str:
        uploads = [each for each in view.desk.templates.all() if each.is_upload]
        return self.render(view, "lists", view.desk.reports.all(), uploads)

    def on_delete_report(self, view: View, sent: Sent) -> None:
        view.desk.reports.delete(sent["on"])
        opened = view.work.opened
        if opened and opened.kept and opened.kept.id == sent["on"]:
            view.work = Work()

    def on_delete_upload(self, view: View, sent: Sent) -> None:
        view.desk.templates.delete(sent["on"])
