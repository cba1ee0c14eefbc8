"""The three stages one at a time, for a pipeline that has its own control flow."""

import asyncio
import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import date
from itertools import count
from numbers import Number
from typing import Any, Self

from langchain_core.runnables.config import var_child_runnable_config
from structlog.contextvars import bound_contextvars

from ttgraph.charts import choose_chart, result_of
from ttgraph.context import Scope, Spent, carrying_on
from ttgraph.documents import describe_values, within_limit
from ttgraph.errors import RunError
from ttgraph.graph.arguments import Model, Place, Tools, open_services
from ttgraph.graph.build import inner_graph
from ttgraph.graph.chain import Chain
from ttgraph.graph.descent import descend
from ttgraph.graph.shapes import data_of, table_of, tag_of, wording_of
from ttgraph.graph.threads import DEFAULT_USER
from ttgraph.language import language_of
from ttgraph.nodes import (
    Carried,
    Data,
    Descent,
    Memories,
    Run,
    Stage,
    State,
    Unset,
    folded,
    items_of,
    limits_in,
    log_prompts,
    occasion_of,
    plain,
    prompts_of,
    read_occasion,
    recall,
)
from ttgraph.places import Places
from ttgraph.reading import Request
from ttgraph.settings import Settings
from ttgraph.sources import Result
from ttgraph.storage import write_atomically

Context = Mapping[str, Any] | None


class StageAdapter:
    """SQL, chart and document calls that share a turn counter and a context.

    Each call is one frame deeper than the last one that returned, until `reset`. Each returns a
    dict with `status`, `turn`, `depth` and `prompts`, and with `error` if the status is `failed`.
    """

    def __init__(
        self,
        data: Places | None = None,
        semantics: Place | None = None,
        model: Model = Unset.UNSET,
        home: Place | None = None,
        *,
        tools: Tools = (),
        stages: Sequence[Stage] = (),
        settings: Settings | None = None,
        **more: Any,
    ) -> None:
        self._services = open_services(data, semantics, model, home, tools, settings, more, stages)
        self._chain = Chain()

    async def generate_sql(
        self,
        placeholder: Any,
        data_source_id: str | None = None,
        user_id: str | None = None,
        context: Context = None,
    ) -> dict[str, Any]:
        """Answer a placeholder: `data` (rows as dicts), `sql`, `source`, `reading`, `truncated`.

        The context's `period`, `as_of`, `params` and `within` are read as a report's are.
        """
        # With one source there is nothing to choose, so a host's own id for it does no harm.
        source = data_source_id if self._services.settings.sources else None
        wording = wording_of(placeholder)

        def work(scope: Scope, run: Run) -> tuple[Data, str]:
            return self._sql(scope, replace(run, source=source))

        return await self._call("sql", "data", wording, user_id, context, work)

    async def generate_chart(
        self,
        chart_placeholder: Any,
        etl_data: Any,
        user_id: str | None = None,
        task_context: Context = None,
    ) -> dict[str, Any]:
        """Draw rows: `chart` has the `spec`, its `data`, and the `path` of the picture."""
        wording = wording_of(chart_placeholder)

        def work(scope: Scope, _: Run) -> tuple[Data, str]:
            scope.child("chart")
            return self._chart(wording, table_of(etl_data))

        return await self._call("chart", "chart", wording, user_id, task_context, work)

    async def generate_document(
        self,
        paragraph_context: Any,
        placeholder_data: Any,
        user_id: str | None = None,
        task_context: Context = None,
    ) -> dict[str, Any]:
        """Write `text` about named values and lists of rows. Each number in it comes from them."""
        wording = wording_of(paragraph_context or "")

        def work(above: Scope, _: Run) -> tuple[Data, str]:
            scope = above.child("document")
            data = data_of(placeholder_data)
            text = describe_values(
                wording,
                {"value": data} if isinstance(data, Number) else data,
                self._services.formatter(language_of(wording)),
                scope=scope if scope.model else None,
                settings=self._services.settings.prose,
            ).text
            return {"text": text}, text

        return await self._call("document", "text", wording, user_id, task_context, work)

    def reset(self) -> None:
        """Start a new root: depth and the shared context start again, and the turn goes on."""
        self._chain.reset()

    def close(self) -> None:
        self._services.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def _call(
        self,
        stage: str,
        key: str,
        wording: str,
        user: str | None,
        context: Context,
        work: Callable[[Scope, Run], tuple[Data, str]],
    ) -> dict[str, Any]:
        services = self._services
        parent, shared = self._chain.open(stage, _user(user), context or {})
        trace_id, language = uuid.uuid4().hex, language_of(wording)
        run = Run(trace_id, wording, language, date.today(), _user(user), conversation=trace_id)

        def call() -> Data:
            memories = recall([wording], run, services).text if services.model else ""
            scope = Scope(
                parent,
                services.model,
                services.settings.context,
                replace(shared, memories=memories),
            )
            # The host's pipeline chose this depth, and only what lies below it can run away.
            carrying_on(scope, Spent(free_depth=parent.depth))
            # Called from a host's node, the graph must not take up the host's checkpointer.
            var_child_runnable_config.set(None)
            try:
                with bound_contextvars(trace_id=trace_id):
                    found, short = work(scope, run)
            except RunError as error:
                found, short = {"status": "failed", "error": str(error), key: None}, ""
            turn = self._chain.close(scope, stage, run.user, wording, short)
            prompts = prompts_of(scope)
            log_prompts(prompts, trace_id, services)
            about = {"turn": turn, "depth": parent.depth + 1, "prompts": prompts}
            return {"status": "answered", **found, **about}

        return await asyncio.to_thread(call)

    def _sql(self, scope: Scope, run: Run) -> tuple[Data, str]:
        services, values = self._services, scope.shared.values
        services.source(run.source)  # A wrong name is the caller's mistake, and is raised.
        facts = services.memory(run.user).facts()
        given = Descent(
            values=dict(values),
            occasion=read_occasion(values, occasion_of(run.as_of, facts, services)),
            request=_request(run.text),
            rows_only=True,
            goes_on=True,
            task_type=scope.frame.task_type,
        )
        state: State = {
            "run": plain(replace(run, within=limits_in(values.get("within")))),
            "carried": plain(Carried()),
            "detection": None,
            "memories": plain(Memories(facts, scope.shared.memories)),
        }
        ended = descend(inner_graph(services), scope, state, run.text, given)
        filled = next((item.filled for item in items_of(ended).values()), None)
        if filled is None or filled.result is None:
            raise RunError(filled.error if filled else (ended["outcome"] or {})["text"])
        found = {
            "data": _records(filled.result),
            "truncated": filled.result.truncated,
            "sql": filled.query and filled.query.sql,
            "params": filled.params,
            "source": filled.query and filled.query.source,
            "reading": filled.reading,
            "warnings": list(filled.warnings),
        }
        return found | ({"text": filled.text} if filled.text else {}), folded(filled)

    def _chart(self, wording: str, rows: Any) -> tuple[Data, str]:
        from ttgraph.charts import render

        services = self._services
        formatter, result = services.formatter(language_of(wording)), result_of(rows)
        if wording.strip():
            request = _request(wording)
            wording, result = request.text, within_limit(request, result)
        spec = choose_chart(wording, result, (), formatter, services.settings.charts)
        path = services.home / "charts" / f"{uuid.uuid4().hex}.png"
        write_atomically(path, render(spec, "png"))
        drawn = rows if isinstance(rows, list) else _records(result)
        return {"chart": {"spec": spec.as_data(), "data": drawn, "path": str(path)}}, spec.alt


def _user(user: str | None) -> str:
    return str(user or DEFAULT_USER)


def _request(placeholder: str) -> Request:
    tag = tag_of(placeholder)
    return Request("placeholder", tag.text or placeholder, tag.kind, tag.hint, tag.limit)


def _records(result: Result) -> list[Data]:
    names = _distinct(result.columns)
    return [dict(zip(names, row, strict=True)) for row in result.rows]


def _distinct(names: list[str]) -> list[str]:
    """Column names that can be keys: the second `name` becomes `name_2`."""
    keys: list[str] = []
    for name in names:
        keys.append(
            next(k for n in count(1) if (k := f"{name}_{n}" if n > 1 else name) not in keys)
        )
    return keys
