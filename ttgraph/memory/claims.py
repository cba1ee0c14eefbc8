"""Named values in memories: reading them, telling which are corrected, and looking them up."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache, lru_cache
from typing import Any

from ttgraph.language import (
    has_chinese,
    keywords,
    normalise,
    simplified,
    split_name,
    stem,
    stop_words,
    words,
)
from ttgraph.memory import lexicon
from ttgraph.memory.places import is_place
from ttgraph.memory.record import Claim, Origin, Record

_READ_CHARACTERS = 2_000
_LONGEST_VALUE = 120
_SHORTEST_QUESTION = 3
_SENTENCE = re.compile(r"(?:[^.!?;。！？；\n]|\.(?=\S))+[?？]?")
_CLAUSE_END = re.compile(r"[，、]|,(?!\d)| - |\s[(\[]")
_HOME, _MOVE = "home", "move"
_TRUST: tuple[Origin, ...] = ("fact", "user", "call", "tool")


@dataclass(frozen=True)
class KnownValue:
    """A value that memory can offer for a tool's argument."""

    name: str
    """The name that it was stored under."""
    value: Any
    """Plain data."""
    origin: Origin
    """A stated `fact`, the `user`'s words, an earlier `call`'s argument, or a `tool`'s output."""
    tool: str | None
    """The tool that took or gave it."""
    record: str
    """The id of the memory that holds it."""
    at: datetime
    """When that memory is from."""


def read_claims(text: str) -> tuple[Claim, ...]:
    """What a speaker states about themselves, of the things that have one value at a time."""
    found = {}
    for sentence in _SENTENCE.findall(text[:_READ_CHARACTERS].replace("’", "'")):
        # Patterns read Simplified script; the value is cut from the text as it was written.
        plain = _statement_in(simplified(sentence))
        if lexicon.cue("unsure").search(plain):
            continue
        for name, start in _openings(plain):
            value = sentence[start : _value_end(plain, start, name)].strip(" :：\"'“”")
            if 0 < len(value) <= _LONGEST_VALUE and not _is_remark(value):
                clause_end = _CLAUSE_END.search(plain, start)
                if name := _meant(name, value, plain[: clause_end and clause_end.start()]):
                    found[name] = Claim(name, value, "user")
    return tuple(found.values())


def is_correction(text: str) -> bool:
    """Whether `text` opens as a correction does: "Actually, …"."""
    return bool(lexicon.cue("correction").match(normalise(text).lstrip()))


def corrected_by(correction: Record, earlier: Sequence[Record]) -> str | None:
    """The id of the speaker's latest memory that `correction` restates with a change."""
    new = _subject(correction)
    for record in reversed(earlier):
        if record.speaker != correction.speaker or record.at > correction.at:
            continue
        old = _subject(record)
        alike = old & new and len(old & new) * 2 >= max(len(old), len(new))
        if alike and old != new and record.id != correction.id:
            return record.id
    return None


def supersessions(records: Sequence[Record]) -> dict[str, str]:
    """For each corrected memory, the id of the one that is current. `records` are oldest first."""
    current: dict[tuple[str | None, bool, frozenset[str]], tuple[str, str]] = {}
    successors = {record.replaces: record.id for record in records if record.replaces}
    for record in reversed(records):
        for claim in record.claims:
            is_said = claim.origin == "user" and claim.tool is None and claim.name != _MOVE
            if claim.origin == "fact" or is_said:
                stated = claim.origin == "fact"
                subject = frozenset([claim.name]) if stated else name_words(claim.name)
                value = normalise(str(claim.value))
                latest = current.setdefault((record.speaker, stated, subject), (value, record.id))
                if latest[0] != value and latest[1] != record.id:
                    successors.setdefault(record.id, latest[1])
    for record in reversed(records):
        if record.replaces and record.id in successors:
            successors[record.replaces] = successors[record.id]
    return {old: new for old, new in successors.items() if old != new}


def asked_by(claims: Iterable[Claim]) -> str:
    """The words that a query would use for these values: "live" finds "I moved to Ghent"."""
    known = lexicon.entry("claims")
    return " ".join(
        known[claim.name]["words"] if claim.name in known else claim.name
        for claim in claims
        if claim.origin == "fact" or (claim.origin == "user" and claim.tool is None)
    )


def known_values(records: Sequence[Record], name: str) -> list[KnownValue]:
    """The values stored under `name` or a fuller form of it: the user's own first, then newest."""
    wanted = name_words(name)
    replaced = {record.replaces for record in records}
    stated: set[frozenset[str]] = set()
    found = []
    for record in reversed(records):
        for claim in record.claims if wanted and record.id not in replaced else ():
            held = name_words(claim.name)
            if not _names_agree(wanted, held):
                continue
            if claim.origin in ("fact", "user") and claim.tool is None:
                if held in stated:
                    continue
                stated.add(held)
            found.append(KnownValue(*claim, record.id, record.at))
    found.sort(key=lambda known: max(_TRUST.index(known.origin), 1))
    distinct: dict[str, KnownValue] = {}
    for known in found:
        distinct.setdefault(str(known.value), known)
    return list(distinct.values())


def is_secret(name: str) -> bool:
    """Whether a value of this name must not be kept."""
    return bool(lexicon.cue("secrets").search(" ".join(words(split_name(name)))))


@lru_cache(maxsize=4096)
def name_words(name: str) -> frozenset[str]:
    """A name's words, so that `orderId`, `order number` and 订单号 are equal."""
    synonyms, pattern = _synonyms()
    spaced = " ".join(words(split_name(name))) if name.isascii() else normalise(name)
    spaced = pattern.sub(lambda match: f" {synonyms[match[0]]} ", spaced)
    found = {stem(word) for word in words(spaced) if word not in stop_words()}
    # "Phone number" and "email address" name no more than "phone" and "email" do.
    return frozenset(found - {"id", "address"} if found & {"phone", "email"} else found)


def _subject(record: Record) -> set[str]:
    return set(keywords(lexicon.cue("correction").sub("", normalise(record.text))))


def _names_agree(wanted: frozenset[str], held: frozenset[str]) -> bool:
    """`address` may be a `shipping address`; a bare `id` or `name` is not any other thing's."""
    extra = held - wanted
    return wanted == held or (wanted < held and (extra == {"id"} or not wanted <= {"id", "name"}))


def _statement_in(sentence: str) -> str:
    """All of a statement, or what comes before the question in "My id is 7, where is it?"."""
    if not sentence.endswith(("?", "？")):
        return sentence
    comma = max(sentence.rfind(", "), sentence.rfind("，"), 0)
    # "…, right?" asks whether the first part is so.
    tagged = len(words(sentence[comma:])) < _SHORTEST_QUESTION
    return (
        ""
        if tagged or lexicon.cue("question_openings").match(sentence.lstrip())
        else sentence[:comma]
    )


def _openings(sentence: str) -> Iterator[tuple[str, int]]:
    for name, pattern in _patterns():
        for match in pattern.finditer(sentence):
            found = name or match["name"].lower()
            if name or (_has_one_value(found) and not is_secret(found)):
                yield found, match.end()


def _meant(name: str, value: str, clause: str) -> str:
    """The name under which a value counts, or "". A wrong one would hide what is still true."""
    if name not in lexicon.entry("claims"):
        return name
    is_other = name in lexicon.entry("not_values") and lexicon.cue("not_values", name).search(
        simplified(value)
    )
    if is_other or lexicon.cue("passing").search(clause):
        return ""
    if name in (_HOME, _MOVE) and not has_chinese(value) and is_place(value):
        return _HOME
    # Who writes "I" would write a name with a capital, so "I work for fun" names no employer.
    is_common = value.isascii() and value.removeprefix("the ")[0].islower()
    return "" if is_common and clause.isascii() and not clause.islower() else name


def _has_one_value(name: str) -> bool:
    endings = (match.end() for match in lexicon.cue("attributes").finditer(name))
    return len(name) in endings or bool(lexicon.cue("favourites").search(name))


def _value_end(sentence: str, start: int, name: str) -> int:
    stops = [lexicon.cue("value_ends").search(sentence, start)]
    if "address" not in name_words(name):
        stops.append(_CLAUSE_END.search(sentence, start))
    return min((stop.start() for stop in stops if stop), default=len(sentence))


def _is_remark(value: str) -> bool:
    """Tells "my manager is very kind" from a statement of who the manager is."""
    return bool(lexicon.cue("remarks").match(simplified(value)))


@cache
def _patterns() -> list[tuple[str, re.Pattern[str]]]:
    listed = [("", pattern) for pattern in lexicon.entry("possessions")]
    for name, claim in lexicon.entry("claims").items():
        listed += [(name, pattern) for pattern in claim["patterns"]]
    return [
        (name, re.compile(pattern + (r"\b" if pattern.isascii() else ""), re.IGNORECASE))
        for name, pattern in listed
    ]


@cache
def _synonyms() -> tuple[dict[str, str], re.Pattern[str]]:
    groups = [lexicon.split(group) for group in lexicon.entry("same_names")]
    synonyms = {word: group[0] for group in groups for word in group}
    return synonyms, lexicon.any_of(tuple(synonyms))
