"""The first step: a model chooses among listed meanings for the words that match nothing."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from ttgraph.context import Component, Scope
from ttgraph.language import has_chinese, language_of
from ttgraph.models import Embedder, ReplyCutOff
from ttgraph.queries.model.prompt import texts
from ttgraph.queries.model.stand_ins import may_stand_for, names_of
from ttgraph.queries.model.task import Task
from ttgraph.semantics import Meaning, Ref

REPLY_TOKENS = 64
VALUES_SHOWN = 2
LEAST_LIKENESS = 0.45
"""Of a word and a name, by the embedder: 0.17 for footfall and units, 0.77 for nation, country."""


def choose_meanings(
    offered: Mapping[str, Sequence[Meaning]], task: Task, scope: Scope, embedder: Embedder | None
) -> tuple[tuple[Meaning, ...], str]:
    """One for each word, as the reader needs them all. Or none, and the reply that chose none."""
    said, chosen = texts(), []
    listed = {word: _by_name(word, meanings, task) for word, meanings in offered.items()}
    # A small model confirms nearly any choice of its own, so code must find one plausible too.
    plausible = {word: _alike(word, list(names), embedder) for word, names in listed.items()}
    for word, meanings in listed.items() if all(plausible.values()) else ():
        options = [*meanings, said["none"]]
        question = said["choice"].format(request=task.text, word=word, listed="; ".join(options))
        name, reply = _ask(question, "item", {"type": "string", "enum": options}, scope)
        if not isinstance(name, str) or name not in plausible[word]:
            return (), reply
        # A small model picks the nearest item sooner than none, but can tell two things apart.
        question = said["confirming"].format(word=word, name=name + _values(meanings[name], task))
        if _ask(question, "synonyms", {"type": "boolean"}, scope)[0] is not True:
            return (), ""
        chosen.append(meanings[name])
    return tuple(chosen), ""


def _alike(word: str, names: list[str], embedder: Embedder | None) -> list[str]:
    """The names that may be a word's synonyms. In Chinese those end in the same character."""
    if has_chinese(word):
        return [name for name in names if name[-1] == word[-1]]
    if embedder is None or not names:
        return []
    own, *others = embedder.embed([word, *names])
    pairs = zip(names, others, strict=True)
    return [name for name, other in pairs if own @ other >= LEAST_LIKENESS]


def _by_name(word: str, meanings: Sequence[Meaning], task: Task) -> dict[str, Meaning]:
    """Those that a model may choose. A name that two of them have is for a person to choose."""
    found: dict[str, list[Meaning]] = {}
    # So is that "net sales" are simply the sales, for it drops a word.
    for meaning in (m for m in meanings if word and m.word == word and may_stand_for(m, task)):
        names = names_of(meaning, task)
        name = next((name for name in names if language_of(name) == language_of(word)), names[0])
        found.setdefault(name.casefold(), []).append(meaning)
    return {name: alike[0] for name, alike in found.items() if len(alike) == 1}


def _ask(question: str, key: str, form: dict[str, Any], scope: Scope) -> tuple[object, str]:
    """What the model's reply has under `key`, if anything, and that reply."""
    prompt = [Component.instructions(texts()["choosing"]), Component.task(question)]
    schema = {"type": "object", "properties": {key: form}, "required": [key]}
    reply = ""
    try:
        reply = scope.ask(prompt, schema=schema, max_tokens=REPLY_TOKENS).text
        return json.loads(reply)[key], reply
    except (ReplyCutOff, ValueError, KeyError, TypeError):
        return None, reply


def _values(meaning: Meaning, task: Task) -> str:
    schema, name = task.planner.schema, meaning.name
    table, _, column = name.rpartition(".")
    refs = {"dimension": Ref(defined=name), "column": Ref(table=table, column=column)}
    stored = schema.plain(refs[meaning.kind]) if meaning.kind in refs else None
    if stored is None or schema.column(*stored).kind != "text":
        return ""
    return f" ({', '.join(map(str, schema.sample(*stored).values[:VALUES_SHOWN]))})"
