"""The first step: a model chooses among listed meanings for the words that match nothing."""

import json
from collections.abc import Mapping, Sequence

from ttgraph.context import Component, Scope
from ttgraph.models import ReplyCutOff
from ttgraph.queries.model.prompt import texts
from ttgraph.queries.model.stand_ins import may_stand_for
from ttgraph.queries.model.task import Task
from ttgraph.semantics import Meaning, Ref

REPLY_TOKENS = 64
VALUES_SHOWN = 3
YES, NO = "yes", "no"


def choose_meanings(
    offered: Mapping[str, Sequence[Meaning]], task: Task, scope: Scope
) -> tuple[tuple[Meaning, ...], str]:
    """One for each word, as the reader needs them all. Or none, and the reply that chose none."""
    said, chosen = texts(), []
    # That "net sales" are simply the sales is for a person to say, for it drops a word.
    listed = {
        word: {m.label: m for m in meanings if m.word == word and may_stand_for(m, task)}
        for word, meanings in offered.items()
    }
    for word, meanings in listed.items() if all(listed.values()) else ():
        options = [*meanings, said["none"]]
        lines = "\n".join(f"- {option}" for option in options)
        question = said["choice"].format(request=task.text, listed=lines, word=word)
        label, reply = _ask(question, options, scope)
        if label not in meanings:
            return (), reply
        # A small model picks the nearest item sooner than none, but can tell two things apart.
        label_with_values = _with_values(meanings[label], task)
        question = said["confirming"].format(request=task.text, word=word, label=label_with_values)
        if _ask(question, [YES, NO], scope)[0] != YES:
            return (), ""
        chosen.append(meanings[label])
    return tuple(chosen), ""


def _ask(question: str, options: list[str], scope: Scope) -> tuple[str, str]:
    """The option that the model chose, if any, and its reply."""
    prompt = [Component.instructions(texts()["choosing"]), Component.task(question)]
    schema = {
        "type": "object",
        "properties": {"item": {"type": "string", "enum": options}},
        "required": ["item"],
    }
    reply = ""
    try:
        reply = scope.ask(prompt, schema=schema, max_tokens=REPLY_TOKENS).text
        return str(json.loads(reply)["item"]), reply
    except (ReplyCutOff, ValueError, KeyError, TypeError):
        return "", reply


def _with_values(meaning: Meaning, task: Task) -> str:
    schema, name = task.planner.schema, meaning.name
    table, _, column = name.rpartition(".")
    refs = {"dimension": Ref(defined=name), "column": Ref(table=table, column=column)}
    stored = schema.plain(refs[meaning.kind]) if meaning.kind in refs else None
    if stored is None or schema.column(*stored).kind != "text":
        return meaning.label
    values = ", ".join(map(str, schema.sample(*stored).values[:VALUES_SHOWN]))
    return str(texts()["such_as"].format(label=meaning.label, values=values))
