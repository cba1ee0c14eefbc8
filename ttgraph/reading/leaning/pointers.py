"""References to an earlier answer: "that country", "its", "the second largest"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ttgraph.language import load
from ttgraph.plans.plan import Plan
from ttgraph.reading.leaning.edits import is_winner, same_thing
from ttgraph.reading.leaning.findings import Neighbour
from ttgraph.reading.leaning.reader import Reader, form, is_clean, tidy, without, words
from ttgraph.semantics import Ref

LONGEST_NOUN = 4
"""In English words, or twice that in Chinese characters."""


@dataclass(frozen=True)
class Pointer:
    """Words that stand for something named before."""

    said: str
    noun: Ref | None
    """The kind of thing, if the words say."""
    rest: str
    """The text without them."""


def find_pointer(text: str, reader: Reader, last_name: str = "") -> Pointer | None:
    """The first reference in `text`. `last_name` is the last request that gave a name."""
    text = without(text, "this_period")
    periods = words("year_before").sub(lambda found: "_" * len(found[0]), text)
    for found in words("pointers").finditer(periods):
        if periods[found.end() :].lstrip().startswith("_"):
            continue
        if pointer := _with_noun(text, found, reader, tidy(last_name).lower()):
            return pointer
    plain = words("no_pronouns").sub(lambda found: "_" * len(found[0]), text)
    pronoun = words("pronouns").search(plain)
    if pronoun and not pronoun[0].isupper() and not form("and_its").search(text[: pronoun.end()]):
        lead = text[: pronoun.start()]
        lead = lead if text[pronoun.end() :].strip() else form("dangling").sub("", lead)
        return Pointer(pronoun[0], None, f"{lead} {text[pronoun.end() :]}")
    return None


def _with_noun(text: str, pointer: re.Match[str], reader: Reader, last_name: str) -> Pointer | None:
    tail = text[pointer.end() :]
    ends = [m.end() for m in re.finditer(r"[A-Za-z]+(?<!'s)|[^\x00-\x7f]", tail)]
    names = [tail[:end] for end in reversed(ends[: LONGEST_NOUN * (1 if tail.isascii() else 2)])]
    # After "top equipment type", "that type" is the same thing, whatever else has a type.
    head = form("ranked_by").split(last_name)[0]
    echoes = [name for name in names if len(name) > 1 and head.endswith(name.lower())]
    for name in echoes or names:
        if not echoes and _cuts_a_word(name, tail, reader):
            continue
        noun = None if echoes else _bucket(name.strip(), pointer[0]) or _noun(name.strip(), reader)
        if noun or echoes or words("generic_nouns").fullmatch(name.strip()):
            lead = form("dangling").sub("", text[: pointer.start()])
            rest = form("possessive").sub("", tail[len(name) :])
            return Pointer(pointer[0] + name, noun, f"{lead} {rest}".strip())
    return None


def _cuts_a_word(name: str, tail: str, reader: Reader) -> bool:
    """In 该国收入 the noun is 国, though 国收 can be read too."""
    rest = tail[len(name) :]
    if name.isascii() or not rest:
        return False
    metrics = (reader.planner.link(text, reader.occasion).metrics for text in (tail, rest))
    return bool(next(metrics)) and not next(metrics)


def _bucket(name: str, pointer: str) -> Ref | None:
    # "This month" is the report's own; "that month" is one that was named.
    if words("near_pointers").fullmatch(pointer):
        return None
    grains = load("leaning")["grains"]
    return next((Ref(grain=grain) for grain in grains if name.lower() in grains[grain]), None)


def _noun(name: str, reader: Reader) -> Ref | None:
    if words("filler").fullmatch(name.split()[-1]) or name.endswith("的"):
        return None
    found = reader.planner.read(name, reader.occasion)
    plan = found.plan
    alone = len(plan.groups) == 1 and plan == Plan(
        groups=plan.groups, distinct=plan.distinct, via=plan.via
    )
    return plan.groups[0] if is_clean(found) and alone else None


def named_by(neighbour: Neighbour, reader: Reader) -> Ref | None:
    """The kind of thing that the neighbour's answer is one of, if it is a name."""
    if neighbour.request.kind not in (None, "value"):
        return None
    if plan := neighbour.plan:
        return plan.groups[0] if is_winner(plan) else None
    # With no plan, its words must tell: "the country with the wildest swing", 波动最大的国家.
    text = tidy(neighbour.request.text)
    parts = form("head_noun").search(text)
    if parts is None or not form("picks_one").search(text):
        return None
    head = next(filter(None, parts.groups())).split()
    return next(filter(None, (_noun(" ".join(head[-n:]), reader) for n in (2, 1))), None)


def last_naming(noun: Ref | None, earlier: Sequence[Neighbour], reader: Reader) -> Neighbour | None:
    """The nearest neighbour whose answer is one `noun`, or with None, one of anything."""
    for neighbour in reversed(earlier):
        named = named_by(neighbour, reader)
        if named and (noun is None or (same_thing(named, noun) and named.grain == noun.grain)):
            return neighbour
    return None


def rank_in(text: str) -> tuple[int, str]:
    """The place that "second largest country" asks for, and the words for the first place."""
    text = form("in_place").sub(r"\g<place>高", text)
    for place, name in enumerate(("first_place", "second_place", "third_place"), 1):
        if found := form(name).search(text):
            return place, text.replace(found[0], "" if found[0].isascii() else "最", 1)
    return 1, text
