"""The node of `learn` and `check`. A learned template is proved by a run of the graph below it."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from ttgraph.context import Scope
from ttgraph.documents import definitions_beside, find_placeholders, open_finished
from ttgraph.errors import InputError
from ttgraph.graph.descent import Graph, descend
from ttgraph.nodes import (
    Descent,
    Item,
    Run,
    Services,
    State,
    ending,
    items_of,
    next_frame,
    occasion_of,
    opened,
    plain,
    read_occasion,
    report_progress,
    typed,
)
from ttgraph.plans import Occasion
from ttgraph.queries import Ladder, LockFile
from ttgraph.storage import write_atomically

if TYPE_CHECKING:
    from ttgraph.analysis import Edition, Examination, Finding
    from ttgraph.language import Period
    from ttgraph.semantics import Draft

MOST_TRIES = 6
ENOUGH = 0.7
"""Drafted definitions that give more than this share of the figures are not doubted."""
_ALIKE = ({".md", ".markdown", ".txt"}, {".docx", ".dotx"}, {".pptx", ".potx"})


@dataclass(frozen=True)
class Order:
    """What is to be done with a finished report."""

    task: str
    """`learn` or `check`."""
    out: str | None = None
    earlier: str | None = None
    earlier_period: str | None = None
    choices: Mapping[str, int] | None = None
    replace: bool = False


def examine(inner: Graph, state: State, services: Services) -> State:
    request: Mapping[str, Any] = state["report"] or {}
    order, report = Order(**request["finished"]), Path(request["template"]).expanduser()
    frame = next_frame(state, order.task, label=report.name)
    scope = Scope(frame, None, services.settings.context)
    with TemporaryDirectory(prefix="ttgraph-") as folder:
        work = _Work(order, report, Path(folder), inner, scope, state, services)
        update = work.learn(request) if order.task == "learn" else work.check(request)
    return opened(frame, scope) | update


@dataclass
class _Work:
    order: Order
    report: Path
    folder: Path
    inner: Graph
    scope: Scope
    state: State
    services: Services

    def __post_init__(self) -> None:
        self.run = typed(Run, self.state["run"])
        self.out = Path(self.order.out).expanduser() if self.order.out else None
        self.trial = self.folder / (self.out or self.report).name
        self.draft: Draft | None = None
        self.items: dict[str, Item] = {}

    def check(self, request: Mapping[str, Any]) -> State:
        from ttgraph.analysis import summary_of_check

        edition = self._edition(self.report, request)
        examination = self._examined(edition, None)
        findings, commented = examination.checked()
        lines = summary_of_check(findings, examination.language)
        if self.out:
            write_atomically(self.out, commented())
            lines.append(examination.say("copy", self.out))
        is_wrong = any(finding.status == "contradicted" for finding in findings)
        return self._ending(is_wrong, lines, findings, {}, [self.out] if self.out else [])

    def learn(self, request: Mapping[str, Any]) -> State:
        from ttgraph.analysis import summary_of_learning

        order, out = self.order, self.out
        assert out
        edition = self._edition(self.report, request)
        _check_no_placeholders(edition, self.report)
        examination = self._examined(edition, self._earlier(edition, request))
        names = examination.names()
        if self.draft:
            examination.add_names(names, self.draft)
            self._write_draft()
        findings, template = examination.learned(
            order.choices or {},
            self._ladder(),
            self.services.settings.documents,
            lambda path, filled: self._fill(path, filled, edition.occasion),
            self.trial,
        )
        files = {out: template}
        if self.draft:
            files[definitions_beside(out)] = self.draft.text().encode()
        self._write(files, edition.occasion)
        lines = summary_of_learning(findings, str(out), examination.language)
        lines += examination.notes(out, self.draft is not None, names)
        return self._ending(False, lines, findings, names, list(files))

    def _edition(self, path: Path, request: Mapping[str, Any]) -> "Edition":
        from ttgraph.analysis import Edition

        base = occasion_of(self.run.as_of, self.state["memories"]["facts"], self.services)
        occasion = read_occasion(request, replace(base, within=self.run.within))
        if occasion.period is None:
            raise InputError("The report's period is missing.", "Give it, as in --period 2024-06.")
        finished = open_finished(path, self.services.settings.documents)
        self._check_out(path)
        return Edition(finished, occasion)

    def _earlier(self, edition: "Edition", request: Mapping[str, Any]) -> "Edition | None":
        assert edition.occasion.period
        if not self.order.earlier:
            return None
        period = self.order.earlier_period or _written(edition.occasion.period.moved(-1))
        return self._edition(Path(self.order.earlier).expanduser(), {"period": period})

    def _check_out(self, report: Path) -> None:
        if (out := self.out) is None:
            return
        if out.is_dir() or not any(
            {out.suffix.lower(), self.report.suffix.lower()} <= s for s in _ALIKE
        ):
            raise InputError(
                f"The output {out} is not a file of the report's own format.",
                f"End its name in {self.report.suffix}.",
            )
        if out.exists() and out.samefile(report):
            raise InputError(f"The output {out} is the report itself.", "Give it another name.")
        self.services.settings.check_output(out)

    def _ladder(self) -> Ladder:
        facts = self.state["memories"]["facts"]
        return self.services.ladder(self.run.source, facts, self.run.within, self.trial)

    def _examined(self, edition: "Edition", earlier: "Edition | None") -> "Examination":
        from ttgraph.analysis import Examination, Steps
        from ttgraph.semantics import draft_definitions

        if (ladder := self._ladder()).origin.definitions is None:
            own = definitions_beside(self.out) if self.out and self.order.task == "learn" else None
            if own and own.is_file():
                definitions_beside(self.trial).write_bytes(own.read_bytes())
            else:
                self.draft = draft_definitions(ladder.source)
                self._settle_doubts(self.draft, edition)
        steps = Steps(self._frame, lambda done, total: report_progress("search", done, total))
        return Examination.of(edition, earlier, self._ladder(), self.services.formatter, steps)

    def _settle_doubts(self, draft: "Draft", edition: "Edition") -> None:
        """The report's figures show which date it goes by, and which rows it leaves out."""
        from ttgraph.analysis import agreement, language_of_report

        formatter = self.services.formatter(language_of_report(edition.finished))

        def tried() -> float:
            self._write_draft()
            with self._frame("try definitions", ""):
                return agreement(edition, self._ladder(), formatter)

        rivals = [(entry, rival) for entry in draft.tables for rival in entry.rivals][:MOST_TRIES]
        best = tried() if rivals else 1.0
        for entry, rival in rivals:
            if best > ENOUGH:
                break
            body, entry.body = entry.body, entry.body | rival
            if (share := tried()) > best:
                best, entry.doubts = share, [draft.say("doubts", "by_report")]
            else:
                entry.body = body
        self._write_draft()
        words = " ".join(passage.text for passage in edition.finished.passages)
        draft.free_rows_named_in(words, self._ladder().planner.joins.is_above)
        self._write_draft()

    def _write_draft(self) -> None:
        assert self.draft
        definitions_beside(self.trial).write_text(self.draft.text(), "utf-8")

    def _frame(self, stage: str, label: str) -> AbstractContextManager[Scope]:
        report_progress(stage, text=label)
        return self.scope.child(stage, label=label).active()

    def _fill(self, template: Path, out: Path, occasion: Occasion) -> set[str]:
        assert occasion.period
        template.with_name(f"{template.name}.lock").unlink(missing_ok=True)
        report: Any = {
            "template": str(template),
            "out": str(out),
            "period": _written(occasion.period),
        }
        with self._frame("prove", template.name) as scope:
            given, more = Descent(occasion=occasion), State(report=report)
            ended = descend(self.inner, scope, self.state, template.name, given, more)
        if not out.exists():
            raise InputError((ended["outcome"] or {}).get("text", ""))
        self.items = items_of(ended)
        return {item.request.text for item in self.items.values() if item.failed}

    def _write(self, files: dict[Path, bytes], occasion: Occasion) -> None:
        """The template, its drafted definitions and its lock file, in which nothing is approved."""
        out = next(iter(files))
        if out.is_file() and out.read_bytes() not in (b"", files[out]) and not self.order.replace:
            raise InputError(
                f"{out} is there already, so nothing was written.",
                "Give the template another name, or add --replace.",
            )
        for path, content in reversed(files.items()):
            write_atomically(path, content)
        facts = self.state["memories"]["facts"]
        ladder = self.services.ladder(self.run.source, facts, self.run.within, out)
        ran = {
            key: item.query for key, item in self.items.items() if item.query and not item.failed
        }
        ladder.keep(LockFile.beside(out), [i.request for i in self.items.values()], ran, occasion)

    def _ending(
        self,
        is_wrong: bool,
        lines: list[str],
        findings: "list[Finding]",
        names: dict[str, str],
        files: list[Path],
    ) -> State:
        found = {"figures": [plain(finding) for finding in findings], "names": names}
        status: Any = "failed" if is_wrong else "answered"
        return ending(status, "\n".join(lines), files=tuple(map(str, files)), found=found)


def _check_no_placeholders(edition: "Edition", report: Path) -> None:
    for passage in edition.finished.passages:
        if any(True for _ in find_placeholders(passage.text)):
            raise InputError(
                f"{report} has {{{{ or }}}} at {passage.place}, as a template does.",
                "Learn from a finished report, or fill this one with `ttgraph report`.",
            )


def _written(period: "Period") -> str:
    from ttgraph.plans import period_text  # slow to load, and every run loads this module

    return period_text(period)
