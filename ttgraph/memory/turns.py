"""A turn of conversation as a memory: a bounded summary, and the values that passed in it."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ttgraph.errors import InputError
from ttgraph.language import keywords, normalise
from ttgraph.logs import redact
from ttgraph.memory import lexicon
from ttgraph.memory.claims import is_secret, read_claims
from ttgraph.memory.record import MAX_TEXT, Claim

_MOST_VALUES = 30
_LONGEST_VALUE = 200
_GAP = " … "
_BREAK = re.compile(r"(?<=[.!?])\s+|(?<=[。！？；])|\n+")
_DIGIT = re.compile(r"\d")


def text_of(message: object) -> str:
    """The text of a string or a LangChain message, without the passwords of URLs."""
    text = message if isinstance(message, str | None) else getattr(message, "text", message)
    if not isinstance(text, str | None):
        raise InputError(f"A {type(message).__name__} is not a message.", "Give its text.")
    return redact((text or "")[:MAX_TEXT]).strip()


def digest(message: str) -> str:
    """Stands for a user's message, of which a summary may hold only part."""
    return hashlib.sha256(text_of(message).encode(errors="replace")).hexdigest()[:16]


def summarise(asked: str, answered: str, limit: int) -> str:
    """Both sides of a turn, each under its own label, in at most `limit` characters."""
    labels = lexicon.labels(asked or answered)
    room = limit - len(labels["user"]) - len(labels["assistant"]) - 1
    stated = " ".join(claim.value for claim in read_claims(asked))
    asked = shorten(asked, max(room // 2, room - len(answered)), stated)
    answered = shorten(answered, room - len(asked), asked)
    sides = (("user", asked), ("assistant", answered))
    return "\n".join(labels[side] + text for side, text in sides if text)


def sides(summary: str) -> tuple[str, str]:
    """The user's words and the rest, in a turn's summary."""
    for labels in lexicon.entry("labels").values():
        if summary.startswith(labels["user"]):
            asked, _, answered = summary.removeprefix(labels["user"]).partition(labels["assistant"])
            return asked.strip(), answered
    return "", summary


def statements(summary: str) -> str:
    """What a turn's summary gives as the user's words, without their questions."""
    sentences = (part.strip() for part in _BREAK.split(sides(summary)[0]))
    return " ".join(part for part in sentences if part and not is_question(part))


def is_question(sentence: str) -> bool:
    plain = normalise(sentence)
    return plain.endswith("?") or bool(lexicon.cue("question_openings").match(plain))


def shorten(text: str, limit: int, focus: str = "") -> str:
    """`text` on one line of at most `limit` characters, with every gap marked.

    Whole sentences are kept: those that share words with `focus`, the first, the last, and then
    those with figures.
    """
    line = " ".join(text.split())
    if len(line) <= limit:
        return line
    sentences = [" ".join(part.split()) for part in _BREAK.split(text) if part.strip()]
    wanted = set(keywords(focus))

    def worth(number: int) -> tuple[int, bool, bool]:
        shared = len(wanted.intersection(keywords(sentences[number]))) if wanted else 0
        return shared, number in (0, len(sentences) - 1), bool(_DIGIT.search(sentences[number]))

    ranked = sorted(range(len(sentences)), key=worth, reverse=True)
    room = limit - len(_GAP)
    if len(sentences[ranked[0]]) + len(_GAP) > room:
        return _cut(sentences[ranked[0]], limit)
    kept = set()
    for number in ranked:
        if len(sentences[number]) + len(_GAP) <= room:
            kept.add(number)
            room -= len(sentences[number]) + len(_GAP)
    return " ".join(
        sentence if number in kept else "…"
        for number, sentence in enumerate(sentences)
        if number in kept or number == 0 or number - 1 in kept
    )


def read_calls(tool_calls: Iterable[Any], asked: str) -> tuple[tuple[str, ...], list[Claim]]:
    """The tools that were used, and the values that went in and came out, each with its origin."""
    tools, claims = [], []
    said = normalise(asked)
    for call in [tool_calls] if isinstance(tool_calls, str | Mapping) else tool_calls:
        call = call if isinstance(call, Mapping) else {"name": getattr(call, "name", call)}
        tool = call.get("name")
        if not isinstance(tool, str) or not tool.strip():
            raise InputError("A tool call has no name.", "Give names, or mappings with a name.")
        tools.append(tool)
        for name, value in named_values(call.get("args")):
            spoken = re.search(rf"(?a)(?<!\w){re.escape(normalise(str(value)))}(?!\w)", said)
            claims.append(Claim(name, value, "user" if spoken else "call", tool))
        claims += [Claim(*pair, "tool", tool) for pair in named_values(call.get("result"))]
    return tuple(dict.fromkeys(tools)), claims


def named_values(data: object) -> list[tuple[str, Any]]:
    """The short texts and numbers in a mapping or its JSON, except secrets."""
    if isinstance(data, str):
        try:
            data = json.loads(data)
        except (ValueError, RecursionError):
            return []
    return list(_leaves(data, "", depth=3))[:_MOST_VALUES]


def _leaves(data: object, prefix: str, depth: int) -> Iterator[tuple[str, Any]]:
    if not isinstance(data, Mapping) or not depth:
        return
    for key, value in data.items():
        name = f"{prefix}{key}"
        if not name.strip() or len(name) > _LONGEST_VALUE or is_secret(name):
            continue
        if isinstance(value, Mapping):
            yield from _leaves(value, f"{name}.", depth - 1)
        elif _is_value(value):
            yield name, value


def _is_value(value: object) -> bool:
    if isinstance(value, str):
        return 0 < len(value) <= _LONGEST_VALUE and redact(value) == value
    return isinstance(value, int | float) and abs(value) < float("inf")


def _cut(sentence: str, limit: int) -> str:
    """The start of a sentence. It never ends inside a number, which would then read as another."""
    head = sentence[: max(limit - 1, 0)]
    if len(head) < len(sentence):
        head = head.rstrip("0123456789.,")
    return head.rstrip() + "…"
