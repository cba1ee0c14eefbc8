"""The Reports tab."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import gradio as gr

from ttgraph.errors import InputError, TTGraphError
from ttgraph.graph import Examined, Form, OnProgress, OpenReport, Order
from ttgraph.ui.rendering import render
from ttgraph.ui.running import Running, Task, explained
from ttgraph.ui.tab import Redrawn, Sent, Tab
from ttgraph.ui.visit import PARAMETER, View, Work

_FORMAT = "format"
# Messages name the command line's options, which are fields here.
_FIELDS = {", as in --period ": "under_period", ", as in --param ": "under_parameters"}


class ReportsTab(Tab):
    name = "reports"
    quiet = ("form",)

    def lay_out(self) -> None:
        with gr.Row(elem_id="reports"):
            with gr.Column(scale=0, elem_id="order"):
                self.add("form")
            with gr.Column(scale=1, elem_id="result"):
                self.add("progress", "work")

    def draw_form(self, view: View) -> str:
        templates, form, problem = view.desk.templates.all(), Form(), ""
        if templates and view.order.template not in (each.name for each in templates):
            _fill_form(view, _with_template(view, templates[0].name))
        try:
            for chosen in (each for each in templates if each.name == view.order.template):
                form = view.forms.get(chosen, partial(view.desk.templates.form, chosen.name))
        except TTGraphError as error:
            problem = view.desk.without_paths(explained(error, view.labels))
        periods = view.welcome.periods(self.site.as_of) if view.welcome else []
        return self.render(view, "form", templates, form, problem, periods)

    def draw_progress(self, view: View) -> str:
        running = view.work.running
        return self.render(view, "progress", running if running and running.is_under_way else None)

    def draw_work(self, view: View) -> str:
        shown = view.work.shown
        if shown is None:
            return self.render(view, "welcome")
        if isinstance(shown, Examined):
            return render(view.labels, "finished", "examined", view, shown)
        return self.render(view, "report" if shown.kept else "review", shown)

    def on_open(self, view: View, sent: Sent) -> Redrawn:
        """A run that is under way is followed to its end."""
        report, view.report_to_reopen = view.report_to_reopen, ""
        if report and not view.work.shown:
            view.work.shown = view.desk.reopen(report)
        if view.work.running and view.work.running.is_under_way:
            yield list(self.panels)
            yield from self._watch(view, view.work)

    def on_reopen(self, view: View, sent: Sent) -> None:
        opened = view.desk.reopen(sent["on"])
        work = Work(opened)
        view.work, view.selected = view.visit.works.get(work.id, lambda: work), ""
        _fill_form(view, opened.order)

    def on_use(self, view: View, sent: Sent) -> None:
        _fill_form(view, _with_template(view, sent["on"]))

    def on_uploaded(self, view: View, sent: Sent) -> None:
        if sent["refusal"]:
            raise InputError(sent["refusal"])
        _fill_form(view, _with_template(view, view.desk.templates.all()[0].name))

    def on_form(self, view: View, sent: Sent) -> None:
        template = view.order.template
        with suppress(InputError):
            _read_form(view, sent)
        if sent["template"] != template:
            # The form is not filled in again, as its period may be half typed.
            view.order = _with_template(view, sent["template"])

    def on_review(self, view: View, sent: Sent) -> Redrawn:
        return self._open(view, partial(view.desk.review, _read_form(view, sent)))

    def on_write(self, view: View, sent: Sent) -> Redrawn:
        order = _read_form(view, sent)
        if (opened := view.work.opened) and opened.order.template == order.template:
            opened.check_nothing_waits()
        return self._open(view, partial(view.desk.write, order))

    def on_learn(self, view: View, sent: Sent) -> Redrawn:
        return self._open(view, partial(view.desk.finished.learn, _read_form(view, sent)))

    def on_check(self, view: View, sent: Sent) -> Redrawn:
        return self._open(view, partial(view.desk.finished.check, _read_form(view, sent)))

    def on_choose(self, view: View, sent: Sent) -> Redrawn:
        learned, choice = view.work.shown, sent.number("choice")
        if not isinstance(learned, Examined) or not learned.next_order or choice < 0:
            raise InputError(view.labels("no_longer_open"))
        return self._open(view, partial(view.desk.finished.choose, learned, sent["on"], choice))

    def on_stop(self, view: View, sent: Sent) -> None:
        if view.work.running:
            view.work.running.stop()

    def on_select(self, view: View, sent: Sent) -> None:
        view.selected = sent["on"]

    def on_reword(self, view: View, sent: Sent) -> Redrawn:
        return self._change(view, OpenReport.reword, sent["on"], sent["words"])

    def on_as_text(self, view: View, sent: Sent) -> Redrawn:
        view.selected = ""
        return self._change(
            view, partial(OpenReport.reword, as_text=True), sent["on"], sent["words"]
        )

    def on_sql(self, view: View, sent: Sent) -> Redrawn:
        return self._change(view, OpenReport.try_sql, sent["on"], sent["sql"])

    def on_undo_sql(self, view: View, sent: Sent) -> Redrawn:
        return self._change(view, OpenReport.undo_sql, sent["on"])

    def on_define(self, view: View, sent: Sent) -> Redrawn:
        return self._change(view, OpenReport.define, sent["on"], sent.number("choice"))

    def on_approve(self, view: View, sent: Sent) -> Redrawn:
        return self._change(view, OpenReport.approve, sent["on"], view.visit.name)

    def on_withdraw(self, view: View, sent: Sent) -> Redrawn:
        return self._change(view, OpenReport.withdraw, sent["on"])

    def _open(self, view: View, make: Callable[[OnProgress], OpenReport | Examined]) -> Redrawn:
        work = Work(view.work.shown)

        def open_it(progress: OnProgress) -> None:
            work.shown, view.selected = make(progress), ""

        return self._start(view, work, open_it)

    def _change(self, view: View, change: Callable[..., None], *arguments: object) -> Redrawn:
        if (opened := view.work.opened) is None:
            raise InputError(view.labels("no_longer_open"))
        return self._start(view, view.work, partial(change, opened, *arguments))

    def _start(self, view: View, work: Work, task: Task) -> Redrawn:
        with view.visit.starting:
            earlier = view.work.running
            if work is not view.work and earlier and earlier.is_under_way:
                raise InputError(view.labels("busy"))
            work.running = Running(task, view.labels, after=earlier)
            view.work = view.visit.works.get(work.id, lambda: work)
        return self._watch(view, work)

    def _watch(self, view: View, work: Work) -> Redrawn:
        running = work.running
        assert running
        for _ in running.updates():
            yield ["progress"]
        view.problem = running.error
        for option, field in _FIELDS.items():
            view.problem = view.problem.replace(option, view.labels(field))
        if (shown := work.shown) and not running.error:
            view.inspect(shown.order.title, shown.trace)
            if isinstance(shown, Examined) and shown.next_order:
                _fill_form(view, shown.next_order)


def _fill_form(view: View, order: Order) -> None:
    view.order, view.form_edition = order, view.form_edition + 1


def _with_template(view: View, template: str) -> Order:
    """Another template keeps the period, and starts with its own format and no parameter."""
    formats = view.order.formats
    with suppress(TTGraphError):
        formats = (view.desk.templates.usual_format(template),)
    return Order(template, view.order.period, formats=formats)


def _read_form(view: View, sent: Sent) -> Order:
    params = {
        k.removeprefix(PARAMETER): v for k, v in sent.items() if k.startswith(PARAMETER) and v
    }
    for line in filter(str.strip, sent["parameters"].splitlines()):
        name, *value = re.split("[=＝]", line, maxsplit=1)
        if not value or not name.strip():
            raise InputError(view.labels("bad_parameter", line=line))
        params[name.strip()] = value[0].strip()
    formats = tuple(name.removeprefix(_FORMAT) for name in sent if name.startswith(_FORMAT))
    view.order = Order(sent["template"], sent["period"].strip(), params, formats)
    return view.order
