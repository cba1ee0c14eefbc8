"""One try at a request with a model: ask, mend, check, and remember a failure."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ttgraph.context import Scope
from ttgraph.errors import ModelError, ModelUnavailable
from ttgraph.models import ReplyCutOff
from ttgraph.plans import Declined, Occasion, Query
from ttgraph.queries.approved import ApprovedQueries
from ttgraph.queries.fingerprint import Fingerprints
from ttgraph.queries.lock_entry import Entry, digest
from ttgraph.queries.model.attempt import Attempt, Fault, Unanswerable
from ttgraph.queries.model.examine import examine
from ttgraph.queries.model.keys import Keys
from ttgraph.queries.model.probe import Probes
from ttgraph.queries.model.prompt import components
from ttgraph.queries.model.reply import shown
from ttgraph.queries.model.stand_ins import check_subjects_exist
from ttgraph.queries.model.task import Task
from ttgraph.reading import Request, Resolved
from ttgraph.settings import SqlSettings

if TYPE_CHECKING:
    from ttgraph.reading import Planner

_EXAMPLES_SEARCHED = 500
_FIX = "Reword it, add a definition, or write its SQL."
_RETRY = "`ttgraph review --retry` asks the model again."


class ModelRung:
    def __init__(
        self,
        planner: "Planner",
        settings: SqlSettings,
        approved: ApprovedQueries | None,
        fingerprints: Fingerprints,
    ) -> None:
        self._planner = planner
        self._settings = settings
        self._approved = approved
        self._fingerprints = fingerprints
        self._keys = Keys(planner.joins)
        self._probes = Probes(planner.source)

    def answer(
        self,
        request: Request,
        resolved: Resolved,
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
            prompt = components(task, self._examples(occasion), attempts, scope.model.count_text)
            reply = scope.ask(prompt).text
            return examine(reply, task, self._probes)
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
