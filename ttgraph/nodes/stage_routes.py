"""Which stage a message or a placeholder is for."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from ttgraph.conversation import IntentTracker
from ttgraph.language import keywords, load, normalise
from ttgraph.nodes.built_ins import built_in
from ttgraph.nodes.inject_memory import occasion_of
from ttgraph.nodes.services import Services
from ttgraph.nodes.stages import Call, Stage
from ttgraph.nodes.state import Run, typed
from ttgraph.reading import Request
from ttgraph.sources import is_sql

if TYPE_CHECKING:
    from ttgraph.reading import Links

Link = Callable[[str], "Links"] | None
"""What a text names in the data, if there are data."""

_LABELLED = re.compile(r"\s*(\w+)\s*[:：](?!:)\s*(.*)", re.DOTALL)


def linker(run: Run, services: Services) -> Link:
    if not services.has_data(run.source):
        return None

    def link(text: str) -> "Links":
        facts = services.memory(run.user).facts()
        planner = services.ladder(run.source, facts, run.within).planner
        return planner.link(text, occasion_of(run.as_of, facts, services))

    return link


def by_label(text: str, services: Services) -> tuple[str, str] | None:
    """The stage and the request of `forecast: revenue`."""
    found = _LABELLED.fullmatch(text)
    name = _named(found[1], services) if found else None
    return (name, found[2].strip()) if found and name else None


def of_placeholder(request: Request, services: Services) -> tuple[str, Request]:
    """The stage that a placeholder is for, or an empty name, and the request as it gets it."""
    name, text = _named(request.hint, services), request.text
    if name is None:
        name, text = by_label(text, services) or (None, text)
    if name is None and not is_sql(text):
        name = next((s.name for s in built_in(services).values() if s.is_named_in(text)), None)
    # With its name as a hint, no later placeholder can lean on its words as if on a figure.
    return (name, replace(request, text=text, hint=name)) if name else ("", request)


def by_wording(text: str, link: Link, leans: bool, services: Services) -> str | None:
    """The stage whose examples a message is like, or the built-in one whose question it asks.

    With `leans`, a message that names nothing is about the last figure.
    """
    stages = [stage for stage in services.stages.values() if stage.examples]
    if name := _by_examples(text, stages, link, services) if stages else None:
        return name
    if link and (links := link(text)) and (links.tables or (leans and not links.unplaced)):
        return next((s.name for s in built_in(services).values() if s.is_asked(links)), None)
    return None


def asked_by_a_stage(text: str, call: Call) -> str:
    """A stage's question, such that it does not come straight back to the stage.

    Reached by "forecast revenue", it has that as its request, and asks for "… by month".
    """
    run, services, request = typed(Run, call.state["run"]), call.services, call.item.request.text
    if not run.stage or request != run.text or text == request or by_label(text, services):
        return text
    stage = services.stages[run.stage]
    return text.replace(request, _without_cues(request, stage, linker(run, services)) or request)


def _without_cues(text: str, stage: Stage, link: Link) -> str:
    """`text` without the words that only call for `stage`: "revenue" of "forecast revenue"."""
    cues = {cue for example in stage.examples for cue in _unknown(example, link)}
    for word in link(text).unplaced if link else ():
        if set(keywords(word)) <= cues | set(keywords(stage.name)):
            text = re.sub(re.escape(word), " ", text, count=1, flags=re.IGNORECASE)
    return " ".join(text.split())


def _named(label: str, services: Services) -> str | None:
    label = label.casefold()
    names = [name for name in services.stages if name.casefold() == label]
    names += [stage.name for stage in built_in(services).values() if label in stage.labels]
    return names[0] if names else None


def _by_examples(text: str, stages: list[Stage], link: Link, services: Services) -> str | None:
    for stage in stages:
        if _bare(text) in map(_bare, stage.examples):
            return stage.name
    # Words that the data explain whole are a question, however much they share with an example.
    if not (unknown := _unknown(text, link)):
        return None
    shared = [
        (len(cues), stage.name)
        for stage in stages
        for example in stage.examples
        if (cues := _unknown(example, link)) and cues <= unknown
    ]
    if shared:
        return max(shared, key=lambda pair: pair[0])[1]
    tracker = services.part(("stages", bool(link)), lambda: _tracker(stages, link, services))
    found = tracker.classify(text).intent
    return found if found in services.stages else None


def _tracker(stages: list[Stage], link: Link, services: Services) -> IntentTracker:
    examples = {name: list(texts) for name, texts in load("routes")["examples"].items()}
    for stage in stages:
        examples[stage.name] = list(stage.examples)
        # "Revenue" must not pass for "forecast revenue".
        rest = (_without_cues(example, stage, link) for example in stage.examples)
        examples["question"] += [text for text in rest if text not in stage.examples]
    settings = services.settings
    return IntentTracker(
        examples,
        threshold=settings.conversation.intent_threshold,
        embedder=settings.memory.embedder,
    )


def _unknown(text: str, link: Link) -> set[str]:
    """The keywords of `text` that name nothing in the data."""
    return set(keywords(" ".join(link(text).unplaced) if link else text))


def _bare(text: str) -> str:
    return re.sub(r"\W+", " ", normalise(text)).strip()
