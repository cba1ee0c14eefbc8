"""One try at a request with a model, which gets the smallest question that will do.

First it chooses what the unknown words mean, then it writes the request over `metrics`, and only
then the database's own SQL. That alone is sent back for repair. A failure is remembered.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ttgraph.context import Scope
from ttgraph.errors import ModelError, ModelUnavailable
from ttgraph.language import language_of, say
from ttgraph.models import Embedder, ReplyCutOff, open_embedder
from ttgraph.plans import Declined, Occasion, Query, is_metrics_sql
from ttgraph.queries.approved import ApprovedQueries
from ttgraph.queries.fingerprint import Fingerprints
from ttgraph.queries.lock_entry import Entry, digest
from ttgraph.queries.model.attempt import Attempt, Fault, Unanswerable
from ttgraph.queries.model.choosing import choose_meanings
from ttgraph.queries.model.dropped import Read, check_nothing_dropped
from ttgraph.queries.model.examine import examine
from ttgraph.queries.model.keys import Keys
from ttgraph.queries.model.metrics import check_sql_can_say_it
from ttgraph.queries.model.over_metrics import prompt_over_metrics, query_over_metrics
from ttgraph.queries.model.probe import Probes
from ttgraph.queries.model.prompt import components
from ttgraph.queries.model.reply import query_in, shown
from ttgraph.queries.model.stand_ins import check_subjects_exist
from ttgraph.queries.model.task import Task
from ttgraph.queries.planning import Earlier, Planning
from ttgraph.reading import Request, Resolved
from ttgraph.settings import SqlSettings

METRICS_TOKENS = 200
"""A query over `metrics` is short. A longer reply has lost its way."""
_EXAMPLES_SEARCHED = 500
_FIX = "Reword it, add a definition, or write its SQL."
_RETRY = "`ttgraph review --retry` asks the model again."


class ModelRung:
    def __init__(
        self,
        planning: Planning,
        settings: SqlSettings,
        approved: ApprovedQueries | None,
        fingerprints: Fingerprints,
        embedder: str | Embedder | None,
    ) -> None:
        self._embedder = embedder
        self._planning = planning
        self._planner = planner = planning.planner
        self._settings = settings
        self._approved = approved
        self._fingerprints = fingerprints
        self._keys = Keys(planner.joins)
        self._probes = Probes(planner.source)

    def answer(
        self,
        request: Request,
        resolved: Resolved,
        earlier: Earlier,
        occasion: Occasion,
        scope: Scope,
        attempts: Sequence[Attempt],
    ) -> Query | Declined | Attempt:
        if scope.model is None:
            raise ModelUnavailable("This request needs a chat model.", "Give one with --model.")
        task = Task(request, resolved, occasion, self._planner, self._keys)
        name = self._name_of_failure(task, scope)
        fresh = not (attempts or self._settings.retry_failed)
        if fresh and name and self._approved and (reason := self._approved.failure(name)):
            return Declined(f"{reason} {_RETRY}", task.unplaced, final=True)
        reply = ""
        try:
            check_subjects_exist(task)
            first = "" if attempts else self._first_steps(task, earlier, scope)
            if isinstance(first, Query):
                return first
            # A reply is judged by what it is: the model may have written the database's own SQL.
            if _is_own_sql(first, task):
                return self._judged(reply := first, task, earlier)
            with suppress(Fault):
                return self._judged(first, task, earlier)
            check_sql_can_say_it(task)
            prompt = components(task, self._examples(occasion), attempts, scope.model.count_text)
            reply = scope.ask(prompt).text
            return self._judged(reply, task, earlier)
        except ModelUnavailable:
            raise
        except Unanswerable as lack:
            reason = f"{lack} {_FIX}"
        except (Fault, ModelError) as fault:
            if not isinstance(fault, Fault | ReplyCutOff):
                # A timeout or a server's error says nothing about the next run.
                name = None
            failed = Attempt(shown(reply), str(fault))
            # The next prompt would be the last one again, and at temperature 0 so would its reply.
            stuck = (
                failed in attempts and scope.model.named and not scope.model.settings.temperature
            )
            if len(attempts) < self._settings.repairs.at(scope.frame.complexity) and not stuck:
                return failed
            reason = f"The model wrote no sound query. {fault} {_FIX}"
        if name and self._approved and scope.records:
            self._approved.note_failure(name, reason)
        return Declined(reason, task.unplaced, final=True)

    def _reader(self, task: Task, earlier: Earlier) -> Read:
        return lambda request: self._planning.read(request, earlier, task.occasion)

    def _first_steps(self, task: Task, earlier: Earlier, scope: Scope) -> Query | str:
        """The reader's query with the meanings that the model chose, or else its last reply."""
        offered = self._planner.meanings(task.request, task.occasion, earlier)
        embedder = open_embedder(self._embedder) if offered else None
        chosen, reply = choose_meanings(offered, task, scope, embedder)
        request = replace(task.request, meanings=(*task.request.meanings, *chosen))
        if chosen and isinstance(query := self._reader(task, earlier)(request), Query):
            language = language_of(request.text)
            taken = [say(language, "taken_to_mean", word=m.word, label=m.label) for m in chosen]
            reading = query.reading + "".join(taken).translate(str.maketrans("{}", "[]"))
            return replace(query, source="model", unreviewed=True, meanings=chosen, reading=reading)
        if (task.links.metrics or task.said.measures) and not _is_own_sql(reply, task):
            with suppress(ReplyCutOff):
                return scope.ask(prompt_over_metrics(task), max_tokens=METRICS_TOKENS).text
        return reply

    def _judged(self, reply: str, task: Task, earlier: Earlier) -> Query:
        if is_metrics_sql(shown(reply), task.source.catalog):
            query = query_over_metrics(query_in(reply, "duckdb").sql("duckdb"), task, earlier)
        else:
            query = examine(reply, task, self._probes)
        check_nothing_dropped(query, task, self._reader(task, earlier))
        return query

    def _name_of_failure(self, task: Task, scope: Scope) -> str | None:
        """What a failure is filed under. A question, which is asked by hand, is never filed."""
        if task.request.surroundings is None or scope.model is None or not scope.model.named:
            return None
        return digest(
            scope.model.name,
            task.text,
            task.request.kind,
            task.occasion.period is not None,
            self._fingerprints.everything,
            self._settings.repairs.model_dump(),
            scope.model.settings.model_dump(include={"window", "reply_tokens", "think"}),
        )

    def _examples(self, occasion: Occasion) -> list[Entry]:
        """The approved queries that stand alone, and whose approval has not lapsed."""
        entries = self._approved.newest(_EXAMPLES_SEARCHED) if self._approved else []
        return [
            e for e in entries if e.fingerprint == digest(self._fingerprints.of(e, occasion), [])
        ]


def _is_own_sql(reply: str, task: Task) -> bool:
    try:
        query_in(reply, task.source.dialect)
    except Fault:
        return False
    return not is_metrics_sql(shown(reply), task.source.catalog)
