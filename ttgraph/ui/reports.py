"""The Reports tab."""

import os
import re
import secrets
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr

from ttgraph.documents import default_name, templates_in
from ttgraph.errors import InputError, TTGraphError
from ttgraph.graph import PlaceholderResult, Progress
from ttgraph.ui.rendering import Updates, action, panel, problem, render
from ttgraph.ui.running import Running
from ttgraph.ui.site import Site
from ttgraph.ui.visit import OpenReview, Visit

_FORMATS = [("Word", ".docx"), ("PowerPoint", ".pptx"), ("PDF", ".pdf"), ("Excel", ".xlsx")]
_UPLOADED = " (uploaded)"
# Messages name the command line's options, which are fields here.
_FIELDS = {
    ", as in --period ": " under Period, such as ",
    ", as in --param ": " under Parameters, as ",
}


class ReportsTab:
    def __init__(self, site: Site) -> None:
        self._site = site
        with gr.Row():
            with gr.Column(scale=0, min_width=320, elem_id="form"):
                # Each browser has its own choices, so the choice is checked here and not by Gradio.
                self._template = gr.Dropdown(label="Template", allow_custom_value=True)
                upload = panel("upload", render("reports", "upload"))
                period = gr.Textbox(
                    label="Period", info="Such as 2025-06, 2025-Q2 or last month", max_lines=1
                )
                params = gr.Textbox(
                    label="Parameters",
                    info="If it has any: name=value, one a line",
                    lines=2,
                )
                formats = gr.CheckboxGroup(_FORMATS, value=[".docx"], label="Besides HTML, write")
                review = gr.Button("Review the queries")
                write = gr.Button("Write the report", variant="primary")
            with gr.Column(scale=1):
                self._status, self.work = panel("status"), panel("work")
        self.outputs = [self._template, self._status, self.work]
        shown: Any = {"outputs": self.outputs, "show_progress": "hidden"}
        form = [self._template, period, params]
        review.click(self._review, form, **shown)
        write.click(self._write, [*form, formats], **shown)
        upload.submit(self._uploaded, **shown)
        self.work.submit(self._act, trigger_mode="multiple", **shown)

    def load(self, request: gr.Request) -> Iterator[Updates]:
        """The last review or report. One that is under way is followed to its end."""
        visit = self._site.visit(request)
        running = visit.filling if visit.filling and visit.filling.is_under_way else None
        yield self._show(visit)
        if running:
            yield from self._watch(visit, running)

    def _show(self, visit: Visit) -> Updates:
        names = list(self._templates(visit))
        return self._work(visit) | {
            self._template: gr.update(choices=names, value=next(iter(names), None))
        }

    def _templates(self, visit: Visit) -> dict[str, Path]:
        own = {name + _UPLOADED: path for name, path in reversed(list(visit.uploads.items()))}
        return own | templates_in(self._site.agent.settings.templates)

    def _work(self, visit: Visit, error: object = "") -> Updates:
        work = visit.work
        if isinstance(work, OpenReview):
            found = work.review.placeholders
            html = render("reports", "review", work, found, _waiting(work, found), visit.name)
        else:
            html = render("reports", "report", work) if work else render("reports", "welcome")
        text = str(error).replace(f"{visit.folder / 'uploads'}{os.sep}", "")
        for option, field in _FIELDS.items():
            text = text.replace(option, field)
        return {self.work: html, self._status: problem(text) if text else ""}

    def _uploaded(self, event: gr.EventData, request: gr.Request) -> Updates:
        visit, refusal = self._site.visit(request), action(event)["value"]
        return self._work(visit, refusal) if refusal else self._show(visit)

    def _review(
        self, name: str | None, period: str | None, params: str | None, request: gr.Request
    ) -> Iterator[Updates]:
        visit = self._site.visit(request)
        yield from self._start(visit, partial(self._open_review, visit, name, period, params))

    def _write(
        self,
        name: str | None,
        period: str | None,
        params: str | None,
        formats: list[str],
        request: gr.Request,
    ) -> Iterator[Updates]:
        visit = self._site.visit(request)
        yield from self._start(visit, partial(self._fill, visit, name, period, params, formats))

    def _start(
        self, visit: Visit, work: Callable[[Callable[[Progress], None]], None]
    ) -> Iterator[Updates]:
        def alone(progress: Callable[[Progress], None]) -> None:
            with visit.working:
                work(progress)

        visit.filling = running = Running(alone)
        return self._watch(visit, running)

    def _watch(self, visit: Visit, running: Running) -> Iterator[Updates]:
        for _ in running.updates():
            yield {self._status: render("parts", "progress", running), self.work: ""}
        yield self._work(visit, running.error)

    def _request(
        self, visit: Visit, name: str | None, period: str | None, params: str | None
    ) -> dict[str, Any]:
        """The form, as the arguments that a review and a report share."""
        template = self._templates(visit).get(name or "")
        if template is None:
            raise InputError("No template is chosen.", "Pick one from the list, or upload one.")
        return {
            "template": template,
            "period": (period or "").strip(),
            "params": _read_params(params or ""),
            "as_of": self._site.as_of,
            "user": visit.user,
            "source": self._site.source,
        }

    def _open_review(
        self,
        visit: Visit,
        name: str | None,
        period: str | None,
        params: str | None,
        progress: Callable[[Progress], None],
    ) -> None:
        visit.work = None
        asked = self._request(visit, name, period, params)
        review = self._site.agent.review(**asked, on_progress=progress)
        visit.work = OpenReview(_title(asked), review)
        visit.record(f"Review of {_title(asked)}", review.trace)

    def _fill(
        self,
        visit: Visit,
        name: str | None,
        period: str | None,
        params: str | None,
        formats: list[str],
        progress: Callable[[Progress], None],
    ) -> None:
        if isinstance(work := visit.work, OpenReview) and any(
            each.key in work.own and not each.approved_by for each in work.review.placeholders
        ):
            raise InputError(
                "Your own SQL is not approved yet, so the report would not use it.",
                "Approve it, or press Review the queries to drop it.",
            )
        # An earlier report must not stand under the error of this one.
        visit.work = None
        asked = self._request(visit, name, period, params)
        named = default_name(asked["template"], asked["period"], *asked["params"].values())
        first = visit.folder / "reports" / named
        outs = [first.with_suffix(suffix) for suffix in (*formats, ".html")]
        visit.work = report = self._site.agent.report(**asked, out=outs, on_progress=progress)
        visit.record(f"Report {_title(asked)}", report.trace, report.files)

    def _act(self, event: gr.EventData, request: gr.Request) -> Updates:
        visit, sent = self._site.visit(request), action(event)
        with visit.working:
            work = visit.work
            if not isinstance(work, OpenReview) or work.edition != sent["on"]:
                return self._work(visit, "These queries have changed. Look at them again.")
            try:
                if sent["act"] == "sql":
                    work.review.try_sql(sent["value"], sent["sql"].strip())
                    work.own.add(sent["value"])
                    work.edition = secrets.token_hex(8)
                elif sent["act"] == "approve":
                    work.review.approve(sent["value"], by=visit.name)
                elif sent["act"] == "approve-all":
                    work.review.approve(*_waiting(work, work.review.placeholders), by=visit.name)
            except TTGraphError as error:
                return self._work(visit, error)
            return self._work(visit)


def _waiting(work: OpenReview, found: list[PlaceholderResult]) -> list[str]:
    """The keys that can be approved. SQL that stands in the template is its author's already."""
    return [
        each.key
        for each in found
        if each.status == "answered"
        and not each.approved_by
        and (each.source != "explicit" or each.key in work.own)
    ]


def _title(asked: dict[str, Any]) -> str:
    parts = [asked["template"].name, asked["period"], *asked["params"].values()]
    return ", ".join(filter(None, parts))


def _read_params(text: str) -> dict[str, str]:
    params = {}
    for line in filter(str.strip, text.splitlines()):
        name, *value = re.split("[=＝]", line, maxsplit=1)
        if not value or not name.strip():
            raise InputError(f"The parameter {line!r} cannot be read.", "Write name=value.")
        params[name.strip()] = value[0].strip()
    return params
