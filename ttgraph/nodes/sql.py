"""One try at one request: get its query from the model if it has none, and run it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import Any

from typing_extensions import TypedDict

from ttgraph.context import Frame, Scope
from ttgraph.documents import (
    Filled,
    cautions,
    is_empty,
    kind_of,
    readied,
    with_periods,
    without_level,
)
from ttgraph.errors import (
    ModelUnavailable,
    QueryError,
    QueryFailed,
    QueryTimeout,
    SourceUnavailable,
    TTGraphError,
)
from ttgraph.execution import Execution, Outcome, dated
from ttgraph.language import say
from ttgraph.logs import get_logger
from ttgraph.nodes.journal import ReplyJournal
from ttgraph.nodes.progress import report_progress
from ttgraph.nodes.rows import Rows, answered, rows_of
from ttgraph.nodes.scopes import open_scope, prompts_of, shared_context
from ttgraph.nodes.services import Services
from ttgraph.nodes.state import Data, Item, Job, State, plain, typed, updates
from ttgraph.nodes.ties import with_ties
from ttgraph.nodes.within import as_limited
from ttgraph.plans import Declined, Query, bind, read_back
from ttgraph.queries import Attempt, Ladder
from ttgraph.semantics import Meaning
from ttgraph.sources import Result, is_sql

MOST_HINTS = 3

_log = get_logger(__name__)


class Branch(TypedDict):
    """What `dispatch` sends to one branch."""

    frame: Data
    item: Data
    earlier: list[Data]
    """The items before it, if the model may need them."""
    answers: dict[str, Data]
    """The results that it waits for."""
    results: dict[str, str]
    """The same, folded, if the model may need them."""
    rows: Data | None
    """Inside a section, the rows that it is asked for."""
    context: State


def sql(branch: Branch, services: Services) -> State:
    context, item = branch["context"], typed(Item, branch["item"])
    job = typed(Job, context["job"])
    ladder = services.ladder_of(context)
    scope = None
    earlier = [typed(Item, other) for other in branch["earlier"]]
    answers = {key: typed(Result, result) for key, result in branch["answers"].items()}
    may_ask = item.declined and not item.declined.final and not job.locked
    if item.query is None and may_ask and services.model:
        frame, journal = typed(Frame, branch["frame"]), ReplyJournal.of(job, services.home)
        shared = shared_context(context, same_subject_only=True, results=branch["results"])
        scope = open_scope(frame, context, services, shared, journal)
    rows = typed(Rows, branch["rows"]) if branch["rows"] else None
    item = try_once(item, job, ladder, scope, earlier, answers, rows)
    if item.filled:
        item = replace(item, filled=item.filled.changed(partial(_dated, item, job, services)))
        report_progress("placeholder", text=item.request.text)
    return {"placeholders": updates(item), "prompts": prompts_of(scope)}


def _dated(item: Item, job: Job, services: Services, filled: Filled, _path: str) -> Filled:
    if kind_of(item.request, filled.query, filled.result) == "value":
        return filled
    # In a row that is a month, that month is the period.
    occasion = replace(job.occasion, period=filled.period or job.occasion.period)
    return with_periods(filled, occasion, services.formatter(job.language))


def try_once(
    item: Item,
    job: Job,
    ladder: Ladder,
    scope: Scope | None,
    earlier: Sequence[Item] = (),
    answers: Mapping[str, Result] = {},
    rows: Rows | None = None,
) -> Item:
    """`item` filled, failed, or with one more failed attempt for the model to repair."""
    outcome: Query | Declined | Attempt | None = item.query or item.declined
    known = [(other.request, other.query or other.declined) for other in earlier]
    try:
        if scope and item.query is None:
            outcome = ladder.ask_model(item.request, known, job.occasion, scope, item.attempts)
        if isinstance(outcome, Query):
            item = replace(item, query=outcome, declined=None if scope is None else item.declined)
            try:
                return _run_for(rows, item, outcome, job, ladder, answers)
            except QueryError as error:
                if scope is None or outcome.source != "model":
                    raise
                outcome = Attempt(outcome.sql, str(error))
    except TTGraphError as error:
        return _broke(item, error)
    if isinstance(outcome, Attempt) and scope:
        attempts = (*item.attempts, outcome)
        item = replace(item, query=None, attempts=attempts)
        if len(attempts) <= ladder.max_repairs(scope.frame.complexity):
            return item
        return failed(item, say(job.language, "gave_up", tries=len(attempts), error=outcome.error))
    if not isinstance(outcome, Declined):
        return failed(item, "")
    declined = item.declined or outcome
    if (declined.unplaced or declined.ways) and not job.locked:
        declined = replace(declined, meanings=ladder.meanings(item.request, known, job.occasion))
    hints = _hints(declined.meanings, job.language) if job.template else []
    return failed(replace(item, declined=declined), " ".join([_why(outcome), *hints]))


def _hints(meanings: Sequence[Meaning], language: str) -> list[str]:
    """A report cannot ask what a word means, so its gap names the closest meanings."""
    close: dict[str, list[str]] = {}
    for meaning in (meaning for meaning in meanings if meaning.is_close):
        close.setdefault(meaning.word, []).append(meaning.label)
    either = say(language, "or")
    return [
        say(language, "may_mean", word=word, labels=either.join(labels[:MOST_HINTS]))
        for word, labels in close.items()
    ]


def run_again(item: Item, items: Mapping[str, Item], state: State, services: Services) -> Item:
    """One try outside the graph's waves, and with no model."""
    waited = {key: items[key].filled for key in item.waits_for}
    answers = {key: each.result for key, each in waited.items() if each and each.result}
    rows = rows_of(item, items, services.settings.documents.max_table_rows)
    job, ladder = typed(Job, state["job"]), services.ladder_of(state)
    return try_once(item, job, ladder, None, (), answers, rows)


def _broke(item: Item, error: TTGraphError) -> Item:
    is_outage = isinstance(error, SourceUnavailable | QueryTimeout | ModelUnavailable)
    gap = Filled(item.request.key, "failed", item.query, error=str(error))
    if is_outage or isinstance(error, QueryFailed):
        gap = replace(gap, breakdown="outage" if is_outage else "query")
    return replace(item, attempts=(), filled=gap)


def _why(declined: Declined) -> str:
    """A report cannot ask which reading is meant, so its gap names them."""
    unnamed = [reading for reading in declined.readings if reading not in declined.reason]
    return f"{declined.reason} ({' / '.join(unnamed)})" if unnamed else declined.reason


def failed(item: Item, error: str, warnings: tuple[str, ...] = ()) -> Item:
    filled = Filled(item.request.key, "failed", item.query, error=error, warnings=warnings)
    return replace(item, attempts=(), filled=filled)


def execution_of(ladder: Ladder) -> Execution:
    return Execution.of(ladder.source, ladder.definitions, ladder.settings)


def _run_for(
    rows: Rows | None,
    item: Item,
    query: Query,
    job: Job,
    ladder: Ladder,
    answers: Mapping[str, Result],
) -> Item:
    def ask(item: Item, query: Query, answers: Mapping[str, Result]) -> Item:
        return _run(item, query, job, ladder, answers)

    if rows and rows.matter_to(query):
        return answered(item, query, rows, answers, ask, job, ladder.source.dialect)
    request = item.request
    if rows and not (
        query.plan or request.company_wide or is_sql(request.text, ladder.source.catalog)
    ):
        # SQL that a person gave for these words would show one figure under every row.
        raise QueryError(say(job.language, "not_for_each_row"))
    return ask(item, query, answers)


def _run(
    item: Item,
    query: Query,
    job: Job,
    ladder: Ladder,
    answers: Mapping[str, Result],
) -> Item:
    request = item.request
    referred = [answers.get(b.name) for b in query.bindings.values() if b.kind == "answer"]
    if any(answer is not None and is_empty(answer) for answer in referred):
        # With no winner, "that product's revenue" is no data: neither zero nor a failure.
        params, result = {}, Result([field.label for field in query.fields] or [request.text], [])
        ran = Outcome(query.sql, result)
    else:
        occasion = job.occasion
        if query.source == "model" or item.given:
            # It came after the run's parameters were matched, and may be the first to use one.
            occasion, _ = ladder.matched([query], occasion, job.language)
        params = bind(query, occasion, answers)
        _log.debug("query_started", key=request.key, source=query.source, sql=query.sql)
        ran = execution_of(ladder).run(query, params, job.language)
        if not query.kept_from:
            query = replace(query, assumes=ran.assumes)
        item = replace(item, query=query, snapshot=ran.state)
        if ran.result is None:
            return failed(item, " ".join(ran.warnings), ran.warnings)
        result = ran.result
        if request.surroundings:
            result = with_ties(query, params, result, execution_of(ladder))
    ready = readied(request, query, params, result, ladder.source, job.language)
    result = ready.result
    taken_at = ran.taken_at or datetime.now(UTC)
    until = job.occasion.period.last_day if job.occasion.period else None
    filled = Filled(
        request.key,
        "filled",
        replace(query, sql=ran.sql),
        params,
        read_back(query, params) if params or not query.bindings else "",
        result,
        ready.fields,
        warnings=(
            *query.warnings,
            *ran.warnings,
            *cautions(query, params, result, job.language, ran.last_days, until),
        ),
        ran_at=taken_at.isoformat(timespec="seconds"),
        dated=dated(taken_at, ladder.source, job.language) if ran.taken_at else "",
        advice=ready.advice,
        last_day=min(ran.last_days, default=None),
    )
    is_paragraph = kind_of(request, query, result) == "text"
    baseline = _baseline(query, params, job, ladder) if is_paragraph and params else None
    return replace(
        item, declined=None, attempts=(), filled=as_limited(filled, job, ladder), baseline=baseline
    )


def _baseline(query: Query, params: dict[str, Any], job: Job, ladder: Ladder) -> Data | None:
    """The same query in the period before, so that a paragraph can say what changed."""
    periods = {name: b for name, b in query.bindings.items() if b.kind == "period"}
    edges = sorted(binding.edge for binding in periods.values())
    if edges != ["end", "start"] or any(b.name or b.shift for b in periods.values()):
        return None
    shifted = {name: replace(binding, shift="previous") for name, binding in periods.items()}
    try:
        earlier = bind(replace(query, bindings=shifted), job.occasion, {})
        result = execution_of(ladder).run(query, params | earlier, job.language).result
        return plain(without_level(result, query.fields, job.language)[0]) if result else None
    except QueryError:
        return None
