"""In a conversation: offer what an unknown word may mean, and keep the one that is chosen."""

from collections.abc import Sequence
from dataclasses import replace

from ttgraph.documents import escape
from ttgraph.errors import TTGraphError
from ttgraph.language import say
from ttgraph.nodes.services import Services
from ttgraph.nodes.state import Pending, Run, plain, typed
from ttgraph.reading import Request
from ttgraph.semantics import Meaning


def offer(meanings: Sequence[Meaning], request: Request, language: str) -> tuple[str, Pending]:
    """The question about the first word of `meanings`, and what its reply needs."""
    word = meanings[0].word
    listed = {
        each.label if each.word == word else say(language, "is_label", **vars(each)): each
        for each in meanings
        if word in each.word
    }
    lines = [f"{number}. {escape(label)}" for number, label in enumerate(listed, 1)]
    question = escape(say(language, "which_meaning" if word else "keep_way", word=word))
    data = {
        "question": request.text,
        "known": [plain(meaning) for meaning in request.meanings],
        "meanings": {label: plain(meaning) for label, meaning in listed.items()},
    }
    return "\n\n".join([question, "\n".join(lines)]), Pending("meaning", tuple(listed), data)


def picked(run: Run, pending: Pending, label: str) -> Run:
    """`run` as the question that was declined, with the meaning that its reply chose."""
    known = [*pending.data["known"], pending.data["meanings"][label]]
    return replace(
        run, text=pending.data["question"], resumes=Pending("meaning", (), {"known": known})
    )


def learn(run: Run, services: Services) -> tuple[tuple[Meaning, ...], tuple[str, ...]]:
    """What the user has said that words mean, and a note of where the last of it is kept."""
    if not run.resumes or run.resumes.kind != "meaning":
        return (), ()
    known = tuple(typed(Meaning, each) for each in run.resumes.data["known"])
    # Someone who may see only some rows does not speak for all who share the definitions.
    if run.within:
        return known, (say(run.language, "meaning_once"),)
    try:
        path = services.define(known[-1], run.source)
    except TTGraphError as error:
        return known, (f"{say(run.language, 'meaning_once')} {error}",)
    kept = "meaning_kept" if known[-1].word else "way_kept"
    return known, (
        say(run.language, kept, word=known[-1].word, label=known[-1].label, file=path.name),
    )
