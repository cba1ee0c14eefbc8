"""Turn a template or a message into requests, each with a query if no model is needed for it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from ttgraph.conversation import Detection, command_in, follow_up, without_preamble
from ttgraph.documents import Template, kind_of, parameter_name, templates_in
from ttgraph.errors import TemplateError
from ttgraph.language import find_periods, normalise, say
from ttgraph.nodes import teaching
from ttgraph.nodes.built_ins import built_in
from ttgraph.nodes.carried import Carried
from ttgraph.nodes.clarify import WAYS, asking
from ttgraph.nodes.inject_memory import FISCAL_YEAR_START, fact_in_words, occasion_of, recall
from ttgraph.nodes.report_input import report_job
from ttgraph.nodes.report_request import is_called_off, read_report_request
from ttgraph.nodes.scopes import descent_of
from ttgraph.nodes.services import ALIAS, Services
from ttgraph.nodes.stage_routes import by_label, of_placeholder
from ttgraph.nodes.state import Data, Descent, Item, Job, Run, State, ending, plain, typed, updates
from ttgraph.plans import Declined, Kind, Occasion, Query
from ttgraph.queries import Ladder, LockFile
from ttgraph.reading import WHY, Request
from ttgraph.semantics import Meaning
from ttgraph.sources import is_sql

QUESTION = "question"
"""The key of a question's one placeholder."""


def plan(state: State, services: Services) -> State:
    if descent_of(state).section:
        # A template is read as a whole, for a placeholder may lean on any before it.
        return {}
    run, facts = typed(Run, state["run"]), state["memories"]["facts"]
    occasion = descent_of(state).occasion or occasion_of(run.as_of, facts, services)
    occasion = replace(occasion, within=run.within)
    if run.intent != "report":
        return _question(state, run, occasion, services)
    report: Mapping[str, Any] | None = state.get("report")
    if not report or not report.get("template"):
        if is_called_off(run.text):
            return ending("answered", say(run.language, "report_called_off"))
        folder = services.settings.templates
        templates = templates_in(folder)
        name = services.router.template_in(run.text, list(templates))
        if name is None:
            return ending("failed", say(run.language, "no_template", folder=folder.absolute()))
        ladder = services.ladder_of(state)
        report, only = read_report_request(run, name, templates[name], occasion, ladder, services)
        run = replace(run, within=only | run.within)
        occasion = replace(occasion, within=run.within)
    return {"run": plain(run), **_report(report, run, occasion, facts, services)}


def _question(state: State, run: Run, occasion: Occasion, services: Services) -> State:
    facts, above = state["memories"]["facts"], descent_of(state)
    job = Job(occasion, run.language, locked=above.locked)
    if above.request and above.query:
        return {"job": plain(job), "placeholders": updates(Item(above.request, above.query))}
    stage, request, said = _request(run, above, services)
    if stage in services.stages:
        return {"job": plain(job), "placeholders": updates(Item(request, stage=stage))}
    if not services.has_data(run.source):
        return ending("failed", say(run.language, "no_data"))
    known, notes = teaching.learn(run, services)
    request = replace(request, meanings=known)
    ladder = services.ladder(run.source, facts, run.within)
    if not (stage or above.request) and (command := command_in(run.text)):
        job = replace(job, whole=command)
        item = item_for(replace(request, kind=None), _last_table(state, run, job, ladder, services))
        return {"job": plain(job), "placeholders": updates(replace(item, follows=True))}
    outcome: Query | Declined | None = _recorded_reasons(state, stage, request.text, job, ladder)
    if outcome:
        stage, request = "", replace(request, hint="")
    text = request.text if stage else run.text
    outcome = outcome or _follow_up(state, run, text, job, ladder, services)
    if follows := isinstance(outcome, Query):
        outcome = ladder.verified(outcome, occasion)
    outcome = outcome or ladder.resolve([request], occasion)[request.key]
    if isinstance(outcome, Declined) and outcome.readings and not above.request:
        ways = ladder.meanings(request, [], occasion) if outcome.ways else ()
        return asking(outcome, run.language, request.text, ways)
    job = replace(job, notes=(*notes, *_instructions_used(facts, [run.text], run.language)))
    if run.resumes and not run.within and (asked := run.resumes.data.get(WAYS)):
        job = replace(job, offers=(typed(Meaning, asked[run.text]),))
        request = replace(request, text=asked["question"])
    item = replace(item_for(request, outcome), follows=follows)
    return {"job": plain(job), "placeholders": updates(_for_stage(item, stage, said, services))}


def _request(run: Run, above: Descent, services: Services) -> tuple[str, Request, str]:
    """The stage that a message is for, if any, its one request, and its whole wording."""
    if above.request:
        return *of_placeholder(above.request, services), above.request.text
    kind: Kind | None = "chart" if run.intent == "chart" else None
    request = Request(QUESTION, run.text, kind, surroundings=above.surroundings, rows=above.rows)
    if not run.stage:
        return "", replace(request, text=without_preamble(run.text)), ""
    name, said = by_label(run.text, services) or (run.stage, run.text)
    text = said = said if name == run.stage else run.text
    hint = run.stage if run.stage in built_in(services) else ""
    return run.stage, replace(request, text=text, hint=hint), said


def _for_stage(item: Item, stage: str, said: str, services: Services) -> Item:
    """`item`, bound for `stage`. A host's stage needs no query, and a built-in one needs a plan."""
    if stage in services.stages:
        return Item(item.request, stage=stage)
    if stage and item.declined:
        return replace(item, declined=replace(item.declined, final=True))
    return replace(item, stage=stage, said=said) if stage else item


def _recorded_reasons(
    state: State, stage: str, text: str, job: Job, ladder: Ladder
) -> Query | None:
    topics = typed(Carried, state["carried"]).topics
    if stage != WHY or not topics or not topics[-1].plan:
        return None
    return ladder.planner.reasons(text, job.occasion, topics[-1].plan)


def _follow_up(
    state: State, run: Run, text: str, job: Job, ladder: Ladder, services: Services
) -> Query | Declined | None:
    """The query of a message that builds on an earlier one, or that picks one of its readings."""
    topics, occasion = typed(Carried, state["carried"]).topics, job.occasion
    if run.resumes:
        picked = run.resumes.data.get(run.text)
        return _compiled(picked, ladder, job) if picked else None
    if is_sql(text, ladder.source.catalog):
        return None
    if run.stage:
        if topics and topics[-1].plan:
            return ladder.planner.why(text, occasion, topics[-1].plan)
        links = ladder.planner.link(text, occasion)
        nothing = Declined(say(run.language, "nothing_to_explain"), final=True)
        return None if links.tables or links.unplaced else nothing
    if not topics:
        return None
    detection, ask_below = (
        typed(Detection, state["detection"]),
        services.settings.conversation.ask_below,
    )
    return follow_up(text, detection, topics, ladder.planner, occasion, ask_below)


def _last_table(
    state: State, run: Run, job: Job, ladder: Ladder, services: Services
) -> Query | Declined:
    """The last answer's query. To show all of it, a ranking gives up its limit."""
    carried = typed(Carried, state["carried"])
    plan = next((topic.plan for topic in reversed(carried.topics) if topic.answered), None)
    if plan is None:
        return carried.unplanned or Declined(say(run.language, "no_table_yet"), final=True)
    found = None
    if job.whole == "show_all":
        found = _follow_up(state, run, run.text, job, ladder, services)
        plan = {name: part for name, part in plan.items() if name not in ("limit", "offset")}
    found = found if isinstance(found, Query) else _compiled(plan, ladder, job)
    return ladder.verified(found, job.occasion) if isinstance(found, Query) else found


def _compiled(stored: Data, ladder: Ladder, job: Job) -> Query | Declined:
    from ttgraph.plans import Plan, upgrade

    return ladder.planner.compile(Plan.from_json(upgrade(stored)), job.occasion, job.language)


def _report(
    report: Mapping[str, Any],
    run: Run,
    occasion: Occasion,
    facts: Mapping[str, Any],
    services: Services,
) -> State:
    job, template = report_job(report, occasion, run.trace_id, services)
    ladder = services.ladder(run.source, facts, run.within, template.path)
    written = template.resolve(job.occasion)
    routed = [of_placeholder(request, services) for request in written]
    requests = [request for _, request in routed]
    lock = LockFile.beside(template.path)
    outcomes = ladder.resolve(requests, job.occasion, lock, locked_only=job.locked)
    own = [request for stage, request in routed if not stage]
    job = _with_parameters_checked(job, template, own, outcomes, ladder)
    waits = ladder.depends_on(requests, outcomes, job.occasion)
    items = [
        _for_stage(item_for(r, outcomes[r.key], waits[r.key]), stage, whole.text, services)
        for (stage, r), whole in zip(routed, written, strict=True)
    ]
    texts = [str(report.get("period") or ""), *(request.text for request in requests)]
    job = replace(job, notes=(*job.notes, *_instructions_used(facts, texts, job.language)))
    update: State = {"job": plain(job), "placeholders": updates(*items)}
    if texts := _read_by_a_model(items, job, services):
        update["memories"] = plain(recall(texts, run, services))
    return update


def _read_by_a_model(items: Sequence[Item], job: Job, services: Services) -> list[str]:
    """The requests whose frames may build a prompt. For the others no memory is opened."""
    own = [item.request.text for item in items if item.stage in services.stages]
    asked = [
        item.request.text
        for item in items
        if (item.declined and not item.declined.final)
        or kind_of(item.request, item.query, None) == "text"
    ]
    return own + (asked if asked and not job.locked and services.model else [])


def _with_parameters_checked(
    job: Job,
    template: Template,
    requests: Sequence[Request],
    outcomes: Mapping[str, Query | Declined],
    ladder: Ladder,
) -> Job:
    """`job` with its parameters as they are stored. One that is missing or unknown is refused."""
    if lacking := {request.key for request in ladder.lacking(requests, outcomes, job.occasion)}:
        problems = [
            f"{mark.place}: {say(job.language, 'lacks_parameter', name=mark.question)}"
            for mark in template.marks
            if mark.key in lacking
        ]
        raise TemplateError(f"The template {job.template} cannot be filled yet:", problems=problems)
    occasion, warnings = ladder.matched(outcomes.values(), job.occasion, job.language)
    queries = [query for query in outcomes.values() if isinstance(query, Query)]
    used = {b.name.casefold() for query in queries for b in query.bindings.values()}
    used |= {name.casefold() for m in template.marks if (name := parameter_name(m.tag, occasion))}
    conditions = " ".join(m.written for m in template.marks if m.tag.role != "fill").casefold()
    # A stage may read any of them, and a row of a batch may have one that only names the file.
    for name in () if occasion.each or len(requests) < len(outcomes) else occasion.params:
        if name.casefold() not in used and name.casefold() not in conditions:
            warnings.append(say(job.language, "unused_parameter", name=name))
    return replace(job, occasion=occasion, notes=(*job.notes, *warnings))


def item_for(request: Request, outcome: Query | Declined, waits_for: Sequence[str] = ()) -> Item:
    if isinstance(outcome, Query):
        return Item(request, query=outcome, waits_for=tuple(waits_for))
    return Item(request, declined=outcome, waits_for=tuple(waits_for))


def _instructions_used(
    facts: Mapping[str, Any], texts: Sequence[str], language: str
) -> tuple[str, ...]:
    """A sentence for each standing instruction that changes how `texts` are read."""
    if not facts:
        return ()
    said = normalise("\n".join(texts))
    notes = [
        fact_in_words(key, value, language)
        for key, value in facts.items()
        if key.startswith(ALIAS) and normalise(key.removeprefix(ALIAS)) in said
    ]
    if start := facts.get(FISCAL_YEAR_START):
        other = int(start) % 12 + 1
        today = date.today()
        if any(find_periods(t, today, int(start)) != find_periods(t, today, other) for t in texts):
            notes.append(fact_in_words(FISCAL_YEAR_START, start, language))
    return tuple(notes)
