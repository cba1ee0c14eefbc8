"""What an `Agent` returns."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from pydantic_core import to_jsonable_python

from ttgraph.context import Frame, PromptRecord, explain
from ttgraph.documents import Driver, Sourced
from ttgraph.nodes import Data, Item, Outcome, Services, State, Status, items_of, meanings_of, typed
from ttgraph.plans import QuerySource, inline, over_metrics
from ttgraph.semantics import Meaning

if TYPE_CHECKING:
    from ttgraph.analysis import Finding


@dataclass(frozen=True)
class Progress:
    """A step of a run that is under way."""

    stage: str
    """`sql`, `placeholder` (one is done), `chart`, `document`, `tool`, or `token` (of a reply)."""
    done: int | None = None
    total: int | None = None
    text: str = ""


OnProgress = Callable[[Progress], None] | None


@dataclass(frozen=True)
class Trace:
    """How one run went, for a person to look into."""

    id: str
    """It marks the run's events in the execution log, and the memory that it wrote."""
    intent: str
    detection: Data | None
    """The conversation's state, with its confidence and reason."""
    memories: list[Data]
    """The memories that were recalled, each with its score and the score's parts."""
    frames: list[Data]
    prompts: list[Data]
    """Each prompt, with the priority, tokens and fate of every component."""

    @property
    def model_calls(self) -> int:
        return sum(bool(prompt["sent"]) for prompt in self.prompts)

    def explain(self) -> str:
        """The tree of frames, and what each prompt kept and cut."""
        frames = [typed(Frame, frame) for frame in self.frames]
        return explain(frames, [typed(PromptRecord, prompt) for prompt in self.prompts])


@dataclass(frozen=True, kw_only=True)
class _Found:
    sql: str | None = None
    columns: list[str] = field(default_factory=list)
    rows: list[list[Any]] = field(default_factory=list)
    """Raw values, in the order of `columns`."""
    truncated: bool = False
    """Whether the row limit cut `rows`."""
    source: QuerySource | None = None
    """Where the query came from."""
    reading: str = ""
    """The query in plain words."""
    query: str | None = None
    """The query as SQL over `metrics`, if it has a plan with a measure."""
    params: dict[str, Any] = field(default_factory=dict)
    """The values of the query's parameters."""
    unreviewed: bool = False
    """Whether a model wrote the query and no person has approved it."""
    approved_by: str | None = None
    drivers: list[Driver] = field(default_factory=list)
    """Of a question why: the slices that explain the change, best first."""
    figures: list[Sourced] = field(default_factory=list)
    """Of a question why: each figure of the paragraph, with its query."""
    meanings: tuple[Meaning, ...] = ()
    """For `Agent.define`: what the words that match nothing may mean, or what a model chose."""


@dataclass(frozen=True, kw_only=True)
class Answer(_Found):
    """The reply to one message. Its `sql` has the parameters' values written in."""

    status: Status
    text: str
    """The answer, the question to the user, or the cause of the failure, as Markdown."""
    state: str | None
    """`new_conversation`, `continuation` or `topic_change`."""
    turn: int
    """The stage calls of this conversation so far."""
    options: tuple[str, ...] = ()
    """What the user may choose from, when the status is `clarify`."""
    files: tuple[Path, ...] = ()
    """The chart or report that was saved."""
    warnings: tuple[str, ...] = ()
    trace: Trace = field(repr=False)
    _state: State = field(repr=False, compare=False)

    @property
    def model_calls(self) -> int:
        return self.trace.model_calls


@dataclass(frozen=True, kw_only=True)
class PlaceholderResult(_Found):
    """What one placeholder got. Its `sql` keeps its `:name` parameters."""

    key: str
    question: str
    status: Literal["answered", "failed"]
    error: str = ""
    text: str | None = None
    """The paragraph, for a `text` placeholder."""
    borrowed: tuple[str, ...] = ()
    """What it took from outside its braces, in the run that made its query."""
    warnings: tuple[str, ...] = ()
    """Doubts about its query."""
    entry: str = ""
    """In a review: the same for placeholders that share one query."""
    changed: str = ""
    """In a review: why an earlier approval no longer holds."""
    approved_sql: str | None = None
    """In a review: the SQL of that approval, if it is known and differs."""


@dataclass(frozen=True, kw_only=True)
class Report:
    """A filled template."""

    status: Status
    """`answered` if every placeholder was filled, else `failed`. Files are written either way."""
    text: str
    """A summary."""
    placeholders: list[PlaceholderResult]
    """Those that ask the data, in reading order."""
    files: tuple[Path, ...]
    warnings: tuple[str, ...]
    turn: int
    trace: Trace = field(repr=False)
    _state: State = field(repr=False, compare=False)

    @property
    def model_calls(self) -> int:
        return self.trace.model_calls


@dataclass(frozen=True, kw_only=True)
class _Examined:
    text: str
    """A summary."""
    figures: "list[Finding]"
    """In reading order, with the charts' last."""
    trace: Trace = field(repr=False)

    @property
    def model_calls(self) -> int:
        return self.trace.model_calls


@dataclass(frozen=True, kw_only=True)
class Learned(_Examined):
    """A template that was made of a finished report."""

    template: Path
    definitions: Path | None
    """Those that were drafted, if there were none."""
    names: dict[str, str]
    """Words of the report that the definitions lacked, each with the metric that it names."""


@dataclass(frozen=True, kw_only=True)
class Checked(_Examined):
    """A finished report that was checked against the data."""

    status: Status
    """`failed` if the data contradict a figure, else `answered`."""
    copy: Path | None
    """The copy with comments."""


def learned_of(state: State) -> Learned:
    outcome = typed(Outcome, state["outcome"])
    template, definitions, *_ = [*map(Path, outcome.files), None]
    assert template
    names = outcome.found["names"]
    return Learned(template=template, definitions=definitions, names=names, **_examined(state))


def checked_of(state: State) -> Checked:
    outcome = typed(Outcome, state["outcome"])
    copy = next(map(Path, outcome.files), None)
    return Checked(status=outcome.status, copy=copy, **_examined(state))


def _examined(state: State) -> dict[str, Any]:
    from ttgraph.analysis import Finding

    outcome = typed(Outcome, state["outcome"])
    figures = [typed(Finding, figure) for figure in outcome.found["figures"]]
    return {"text": outcome.text, "figures": figures, "trace": trace_of(state)}


def answer_of(state: State, services: Services) -> Answer:
    outcome = typed(Outcome, state["outcome"])
    found: dict[str, Any] = {}
    if state["job"] and not state["job"]["template"]:
        [item] = items_of(state).values()
        found = _found(item)
        if found.get("params"):
            dialect = services.source(state["run"]["source"]).dialect
            found["sql"] = inline(found["sql"], found["params"], dialect)
            if found["query"] and item.query:
                found["query"] = over_metrics(item.query, found["params"], keep_names=False)
    return Answer(
        **found,
        **_ending(state, outcome),
        state=(state["detection"] or {}).get("state"),
        options=outcome.pending.options if outcome.pending else (),
        _state=state,
    )


def report_of(state: State) -> Report:
    placeholders = [placeholder_of(item) for item in items_of(state).values()]
    ending = _ending(state, typed(Outcome, state["outcome"]))
    return Report(placeholders=placeholders, **ending, _state=state)


def placeholder_of(item: Item) -> PlaceholderResult:
    filled = item.filled
    return PlaceholderResult(
        key=item.request.key,
        question=item.request.text,
        status="answered" if filled and not item.failed else "failed",
        error=filled.error if filled else "",
        text=filled.text if filled else None,
        borrowed=item.query.borrowed if item.query else (),
        warnings=item.query.warnings if item.query else (),
        **_found(item),
    )


def _found(item: Item) -> dict[str, Any]:
    found: dict[str, Any] = {"meanings": meanings_of(item)}
    if query := (item.filled and item.filled.query) or item.query:
        found |= {name: getattr(query, name) for name in ("sql", "source", "unreviewed")}
        found["approved_by"] = query.approved_by
    if item.filled and (result := item.filled.result):
        found |= {name: getattr(result, name) for name in ("columns", "rows", "truncated")}
        found |= {"reading": item.filled.reading, "params": item.filled.params}
        found |= {"query": item.filled.over_metrics or None}
        found |= {"drivers": list(item.filled.drivers), "figures": list(item.filled.figures)}
    return found


def trace_of(state: State) -> Trace:
    return Trace(
        state["run"]["trace_id"],
        state["run"]["intent"],
        state["detection"],
        list(state["memories"]["recalled"]),
        state["frames"],
        state["prompts"],
    )


def _ending(state: State, outcome: Outcome) -> dict[str, Any]:
    return {
        "status": outcome.status,
        "text": outcome.text,
        "turn": state["turn"],
        "files": tuple(map(Path, outcome.files)),
        "warnings": outcome.warnings,
        "trace": trace_of(state),
    }


def public_data(value: Any) -> Any:
    """A result as JSON data. Its trace is given by its id, and decimals are numbers."""
    if isinstance(value, Answer | Report | PlaceholderResult | _Examined):
        data = {f.name: public_data(getattr(value, f.name)) for f in fields(value) if f.repr}
        if isinstance(value, PlaceholderResult):
            return data
        return data | {"model_calls": value.model_calls, "trace_id": value.trace.id}
    if isinstance(value, list | tuple):
        return [public_data(each) for each in value]
    if isinstance(value, Decimal):
        value = int(value) if value.is_finite() and value == int(value) else float(value)
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return to_jsonable_python(value, bytes_mode="base64", fallback=str)
