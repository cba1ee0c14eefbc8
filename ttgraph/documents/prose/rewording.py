"""Let a model reword the computed sentences, and keep its text only if it passes the check."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from ttgraph.context import Component, Priority, Scope
from ttgraph.documents.prose.checker import check, numbers_in
from ttgraph.documents.prose.facts import Facts
from ttgraph.errors import TTGraphError
from ttgraph.language import Formatter
from ttgraph.storage import read_yaml

_PROBLEMS_SHOWN = 3


@cache
def _prompts() -> dict[Any, Any]:
    return dict(read_yaml(Path(__file__).with_name("prompts.yaml"), "prompt file"))


def reword(
    facts: Facts,
    formatter: Formatter,
    scope: Scope,
    context: str,
    given: Sequence[str],
    repairs: int,
) -> tuple[str | None, list[str]]:
    """The model's text, or None; and why any of its tries were refused."""
    prompts, computed = _prompts(), formatter.phrases("prose")["space"].join(facts.sentences)
    parts = [Component.instructions(prompts["instructions"])]
    if context.strip():
        passage = prompts["context"].format(context=context.strip())
        parts.append(Component.passage("paragraph", passage, Priority.MEDIUM, about=computed))
    task = Component.task(prompts["task"][formatter.language].format(facts=computed))
    # Small models spell numbers digit by digit, and Chinese in two or three tokens a character.
    room = 40 + sum(1 if char.isascii() else 3 for char in computed)
    refused: list[str] = []
    feedback: list[Component] = []
    for attempt in range(repairs + 1):
        try:
            scope = scope.child("repair") if attempt else scope
            reply = scope.ask([*parts, *feedback, task], max_tokens=room)
        except TTGraphError as error:
            return None, [*refused, str(error)]
        text = " ".join(reply.text.split()).removeprefix("Paragraph:").strip(' "“”')
        problems = _problems(text, computed, facts, formatter, given)
        if not problems:
            return text, refused
        refused += problems
        note = prompts["repair"].format(problems=" ".join(problems[:_PROBLEMS_SHOWN]))
        feedback = [Component("problems", Priority.HIGH, note)]
    return None, refused


def _problems(
    text: str, computed: str, facts: Facts, formatter: Formatter, given: Sequence[str]
) -> list[str]:
    if len(text) > 2 * len(computed) + 40:
        return ["It is too long."]
    if problems := check(text, facts, formatter, given):
        return problems
    if 3 * numbers_in(text, facts, formatter) < 2 * numbers_in(computed, facts, formatter):
        return ["It leaves out too many of the numbers."]
    return []
