"""What a host's stage is given, and what becomes of the value that it returns."""

import asyncio
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from typing import Any

from langgraph.errors import GraphBubbleUp

from ttgraph.charts import infer_fields
from ttgraph.context import Reply, Scope, finished, keep_result
from ttgraph.documents import Filled, within_limit
from ttgraph.errors import InputError, RunError, TTGraphError
from ttgraph.graph.descent import Graph, descend
from ttgraph.graph.results import Answer, answer_of
from ttgraph.language import Period, say
from ttgraph.logs import get_logger, redact
from ttgraph.nodes import Call, Descent, Stage, asked_by_a_stage, folded, items_of
from ttgraph.reading import Surroundings
from ttgraph.sources import Result

_log = get_logger(__name__)


@dataclass(frozen=True, eq=False, repr=False)
class Work:
    """One call of a stage. ttgraph makes it."""

    _call: Call
    _graph: Graph
    _warnings: list[str] = field(default_factory=list)

    @property
    def request(self) -> str:
        """The text after the colon, or the whole message."""
        return self._call.item.request.text

    @property
    def scope(self) -> Scope:
        """The stage's frame, with the shared counter, the history and the memories."""
        return self._call.scope

    @property
    def period(self) -> Period | None:
        """The report's period: its `start`, and its `end`, which is exclusive."""
        return self._call.place[1].period

    @property
    def row(self) -> dict[str, Any]:
        """Inside `each`: the first column of each section's current row, by its heading."""
        rows, row = self._call.rows, self._call.row
        return (
            dict(zip((f.label for f in rows.fields), row.names, strict=True))
            if rows and row
            else {}
        )

    @property
    def params(self) -> dict[str, Any]:
        return dict(self._call.job.occasion.params)

    @property
    def as_of(self) -> date:
        return self._call.job.occasion.as_of

    @property
    def language(self) -> str:
        """`en` or `zh`: that of the message or the template."""
        return self._call.job.language

    def ask(self, question: str) -> Answer:
        """Run the whole pipeline one frame deeper, with the same period, parameters and limits."""
        if not isinstance(question, str):
            raise InputError(f"The question is a {type(question).__name__}.", "Give it as text.")
        call = self._call
        request, (rows, occasion) = call.item.request, call.place
        given = Descent(
            occasion=replace(occasion, each=()) if request.company_wide else occasion,
            surroundings=_labels(request.surroundings),
            rows=rows,
            locked=call.job.locked,
            values=dict(call.scope.shared.values),
        )
        text = asked_by_a_stage(redact(question).strip(), call)
        state = descend(self._graph, call.scope, call.state, text, given)
        answer, filled = answer_of(state, call.services), _only_filled(state)
        keep_result(call.scope, text, folded(filled) if filled else answer.text, about=request.text)
        self._warnings.extend(answer.warnings)
        return answer

    async def aask(self, question: str) -> Answer:
        """`ask`, without blocking the event loop."""
        return await asyncio.to_thread(self.ask, question)


def perform(stage: Stage, graph: Graph, call: Call) -> Filled:
    """Call a host's function. `graph` is what its `work.ask` runs."""
    work = Work(call, graph)
    try:
        returned = finished(stage.function(work))
    except (TTGraphError, GraphBubbleUp):
        raise
    except Exception as error:
        _log.warning("stage_failed", stage=stage.name, exc_info=error)
        cause = redact(" ".join(f"{type(error).__name__}: {error}".split()))[:400]
        raise RunError(say(work.language, "stage_failed", stage=stage.name, cause=cause)) from None
    filled = _as_filled(returned, stage, call)
    # What its questions warned of still holds for whatever it made of their answers.
    return replace(filled, warnings=tuple(dict.fromkeys([*filled.warnings, *work._warnings])))


def _labels(around: Surroundings | None) -> Surroundings | None:
    """The headings and labels that limit a stage's questions. Its sentence is about its result."""
    if around is None:
        return None
    return Surroundings(headings=around.headings, row_label=around.row_label)


def _only_filled(state: Any) -> Filled | None:
    is_question = state["job"] and not state["job"]["template"]
    return next(iter(items_of(state).values())).filled if is_question else None


def _as_filled(returned: Any, stage: Stage, call: Call) -> Filled:
    request = call.item.request
    if isinstance(returned, Answer):
        if returned.status != "answered":
            raise RunError(returned.text)
        if filled := _only_filled(returned._state):
            return filled
    if isinstance(returned, Answer | Reply):
        returned = returned.text
    if isinstance(returned, str) and returned.strip():
        return Filled(request.key, "filled", result=Result([], []), text=returned)
    if isinstance(returned, int | float | Decimal):
        returned = [request.text or stage.name], [[returned]]
    result = _as_result(returned)
    if result is None:
        what = "no text" if isinstance(returned, str) else f"a {type(returned).__name__}"
        raise RunError(
            f"The stage {stage.name} returned {what}.",
            "Return text, an Answer, or (columns, rows) with a value for each column in each row.",
        )
    result = within_limit(request, result)
    return Filled(request.key, "filled", result=result, fields=infer_fields(result, request.text))


def _as_result(returned: Any) -> Result | None:
    if not isinstance(returned, tuple | list) or len(returned) != 2:
        return None
    if not all(map(_holds_values, returned)):
        return None
    columns, rows = list(map(str, returned[0])), list(returned[1])
    if not columns or not all(map(_holds_values, rows)):
        return None
    # A number of numpy's is no plain data, and `item` gives the one that is.
    rows = [[v.item() if hasattr(v, "item") else v for v in row] for row in rows]
    return Result(columns, rows) if all(len(row) == len(columns) for row in rows) else None


def _holds_values(given: object) -> bool:
    return isinstance(given, Iterable) and not isinstance(given, str | bytes | Mapping)
