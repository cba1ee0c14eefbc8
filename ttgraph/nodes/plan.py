"""Turn a template or a message into requests, each with a query if no model is needed for it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from ttgraph.conversation import Detection, follow_up, without_preamble
from ttgraph.documents import templates_in
from ttgraph.language import find_periods, month_name, normalise, say
from ttgraph.nodes.carried import Carried
from ttgraph.nodes.clarify import asking
from ttgraph.nodes.inject_memory import FISCAL_YEAR_START, occasion_of
from ttgraph.nodes.report_input import report_job
from ttgraph.nodes.services import ALIAS, Services
from ttgraph.nodes.state import Item, Job, Run, State, ending, plain, typed, updates
from ttgraph.plans import Declined, Occasion, Query
from ttgraph.queries import Ladder, LockFile
from ttgraph.reading import Request
from ttgraph.sources import is_sql

QUESTION = "question"
"""The key of a question's one placeholder."""


def plan(state: State, services: Services) -> State:
    run, facts = typed(Run, state["run"]), state["memories"]["facts"]
    occasion = occasion_of(run.as_of, facts, services)
    if run.intent != "report":
        if not services.has_data(run.source):
            return ending("failed", say(run.language, "no_data"))
        ask_below = services.settings.conversation.ask_below
        return _question(state, run, occasion, services.ladder(run.source, facts), ask_below)
    report: Mapping[str, Any] | None = state.get("report")
    if not report or not report.get("template"):
        folder = services.settings.templates
        templates = templates_in(folder)
        name = services.router.template_in(run.text, list(templates))
        if name is None:
            return ending("failed", say(run.language, "no_template", folder=folder.absolute()))
        report = {"template": templates[name], "period": _period_in(run.text, name, occasion)}
    return _report(report, run, occasion, facts, services)


def _question(
    state: State, run: Run, occasion: Occasion, ladder: Ladder, ask_below: float
) -> State:
    request = Request(
        QUESTION, without_preamble(run.text), kind="chart" if run.intent == "chart" else None
    )
    topics = typed(Carried, state["carried"]).topics
    outcome = None
    if run.resumes and (picked := run.resumes.data.get(run.text)):
        from ttgraph.plans.plan import Plan

        outcome = ladder.planner.compile(Plan.model_validate(picked), occasion, run.language)
    elif topics and not run.resumes and not is_sql(run.text, ladder.source.catalog):
        detection = typed(Detection, state["detection"])
        outcome = follow_up(run.text, detection, topics, ladder.planner, occasion, ask_below)
    if follows := isinstance(outcome, Query):
        outcome = ladder.verified(outcome, occasion)
    outcome = outcome or ladder.resolve([request], occasion)[QUESTION]
    if isinstance(outcome, Declined) and outcome.readings:
        return asking(outcome, run.language)
    notes = _instructions_used(state["memories"]["facts"], [run.text], run.language)
    job = Job(occasion, run.language, notes=notes)
    item = replace(item_for(request, outcome), follows=follows)
    return {"job": plain(job), "placeholders": updates(item)}


def _report(
    report: Mapping[str, Any],
    run: Run,
    occasion: Occasion,
    facts: Mapping[str, Any],
    services: Services,
) -> State:
    job, template = report_job(report, occasion, run.trace_id, services)
    ladder, requests = services.ladder(run.source, facts), template.resolve(job.occasion)
    lock = LockFile.beside(template.path)
    outcomes = ladder.resolve(requests, job.occasion, lock, locked_only=job.locked)
    waits = ladder.depends_on(requests, outcomes, job.occasion)
    items = [item_for(request, outcomes[request.key], waits[request.key]) for request in requests]
    texts = [str(report.get("period") or ""), *(request.text for request in requests)]
    job = replace(job, notes=_instructions_used(facts, texts, job.language))
    return {"job": plain(job), "placeholders": updates(*items)}


def item_for(request: Request, outcome: Query | Declined, waits_for: Sequence[str] = ()) -> Item:
    if isinstance(outcome, Query):
        return Item(request, query=outcome, waits_for=tuple(waits_for))
    return Item(request, declined=outcome, waits_for=tuple(waits_for))


def _period_in(text: str, template: str, occasion: Occasion) -> str | None:
    """The period that a message names, in a form that `parse_period` reads."""
    text = text.replace(template, " ")
    for mention in find_periods(text, occasion.as_of, occasion.fiscal_year_start)[:1]:
        return text[mention.start : mention.end]
    return None


def _instructions_used(
    facts: Mapping[str, Any], texts: Sequence[str], language: str
) -> tuple[str, ...]:
    """A sentence for each standing instruction that changes how `texts` are read."""
    if not facts:
        return ()
    said = normalise("\n".join(texts))
    notes = [
        say(language, "used_alias", key=key.removeprefix(ALIAS), value=value)
        for key, value in facts.items()
        if key.startswith(ALIAS) and normalise(key.removeprefix(ALIAS)) in said
    ]
    if start := facts.get(FISCAL_YEAR_START):
        other = int(start) % 12 + 1
        today = date.today()
        if any(find_periods(t, today, int(start)) != find_periods(t, today, other) for t in texts):
            month = month_name(int(start), language)
            notes.append(say(language, "used_fiscal_year_start", month=month))
    return tuple(notes)
