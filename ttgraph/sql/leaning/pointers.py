"""References to an earlier answer: "that country", "its", "the second largest"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ttgraph.sql.leaning.edits import is_winner, same_thing
from ttgraph.sql.leaning.findings import Neighbour
from ttgraph.sql.leaning.reader import Reader, is_clean, without, words
from ttgraph.sql.planner.plan import Ref

LONGEST_NOUN = 4
"""In English words, or twice that in Chinese characters."""
_GRAINS = {"day": "日天", "week": "周", "month": "月", "quarter": "季", "year": "年"}


@dataclass(frozen=True)
class Pointer:
    """Words that stand for something named before."""

    said: str
    noun: Ref | None
    """The kind of thing, if the words say."""
    rest: str
    """The text without them."""


def find_pointer(text: str, reader: Reader) -> Pointer | None:
    """The first reference in `text`."""
    text = without(text, "this_period")
    for found in words("pointers").finditer(text):
        if pointer := _with_noun(text, found, reader):
            return pointer
    # 其他 and 其中 are not "its", and "there are" points nowhere.
    plain = re.sub(
        r"(?i)其[他它中余次]|(?:are|were) there|there (?:are|were)", lambda m: "_" * len(m[0]), text
    )
    pronoun = words("pronouns").search(plain)
    if pronoun and not pronoun[0].isupper():
        return Pointer(pronoun[0], None, f"{text[: pronoun.start()]} {text[pronoun.end() :]}")
    return None


def _with_noun(text: str, pointer: re.Match[str], reader: Reader) -> Pointer | None:
    tail = text[pointer.end() :]
    ends = [m.end() for m in re.finditer(r"[A-Za-z]+(?<!'s)|[^\x00-\x7f]", tail)]
    for end in reversed(ends[: LONGEST_NOUN * (1 if tail.isascii() else 2)]):
        name = tail[:end].strip()
        noun = _bucket(name, pointer[0]) or _noun(name, reader)
        if noun or words("generic_nouns").fullmatch(name):
            rest = text[: pointer.start()] + " " + re.sub(r"^(?:'s|'|的)", "", tail[end:])
            return Pointer(text[pointer.start() : pointer.end() + end], noun, rest.strip())
    return None


def _bucket(name: str, pointer: str) -> Ref | None:
    # "This month" is the report's own; "that month" is one that was named.
    if pointer.lower() in ("this", "the same", "这个"):
        return None
    for grain, characters in _GRAINS.items():
        if name.lower() == grain or (name[0] in characters and name[1:] in ("", "度", "份")):
            return Ref.model_validate({"grain": grain})
    return None


def _noun(name: str, reader: Reader) -> Ref | None:
    if words("filler").fullmatch(name.split()[-1]) or name.endswith("的"):
        return None
    found = reader.planner.read(name, reader.occasion)
    plan = found.plan
    alone = len(plan.groups) == 1 and plan == type(plan)(
        groups=plan.groups, distinct=plan.distinct, via=plan.via
    )
    return plan.groups[0] if is_clean(found) and alone else None


def named_by(neighbour: Neighbour, reader: Reader) -> Ref | None:
    """The kind of thing that the neighbour's answer is one of, if it is a name."""
    if neighbour.request.kind not in (None, "value"):
        return None
    if plan := neighbour.plan:
        return plan.groups[0] if is_winner(plan) else None
    plan = reader.plainly(neighbour.request.text).plan
    return plan.groups[0] if len(plan.groups) == 1 and (plan.limit == 1 or plan.order) else None


def last_naming(noun: Ref, earlier: Sequence[Neighbour], reader: Reader) -> Neighbour | None:
    """The nearest neighbour whose answer is one `noun`."""
    for neighbour in reversed(earlier):
        named = named_by(neighbour, reader)
        if named and same_thing(named, noun) and named.grain == noun.grain:
            return neighbour
    return None


def rank_in(text: str) -> tuple[int, str]:
    """The place that "second largest country" asks for, and the words without it."""
    for place, name in ((2, "second"), (3, "third")):
        found = re.search(
            rf"(?i){words(name).pattern}(?![ -]?(?:quarter|half|month|week|季|个))-?", text
        )
        if found:
            return (
                place,
                f"{text[: found.start()]}{'最' if not found[0].isascii() else ''}{text[found.end() :]}",
            )
    return 1, text
