"""Standing instructions: a fact to keep, another name for a term, the start of the fiscal year."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Final, Literal

from ttgraph.language import load, simplified

MAX_CHARACTERS = 2000
_FISCAL: Final = "fiscal_year_start"
_YEAR = r"\d{4}"
_QUOTES = "\"'“”‘’「」『』 "


@dataclass(frozen=True)
class Instruction:
    """Something that the user wants to hold from now on."""

    kind: Literal["fact", "alias", "fiscal_year_start"]
    key: str
    """An alias: the new name. Otherwise the kind."""
    value: str
    """An alias: the term or stored value that it stands for. The fiscal year: its first month, as
    digits. A fact: the fact."""
    text: str
    """The instruction in the user's words, without "remember that"."""
    stance: Literal["holds", "forgotten", "denied"] = "holds"
    """What is `forgotten` goes whatever its value. What is `denied` goes if it has this one."""


def read_instruction(text: str, knows: Callable[[str], bool] | None = None) -> Instruction | None:
    """The instruction in `text`, if it is one.

    `knows` says whether the data have a term. It settles where the old name ends in "call units
    sold volume"; without it, the new name is the last word.
    """
    if len(text) > MAX_CHARACTERS:
        return None
    whole = " ".join(text.split()).rstrip(".。!！ ")
    body = _after("polite", whole)
    if body != whole and re.match(r"(?i)(?:can|could|would) you", whole):
        body = body.rstrip("?")
    if withdrawn := _withdrawn(_after("standing", body), knows):
        return withdrawn
    fact = next((parts["fact"] for parts in _matches("remember", body)), None)
    body = fact or body
    if _pattern(_words()["question"]).search(simplified(body)) and not _first_alias("alias", body):
        return None
    core = _pattern(_words()["standing_after"]).sub("", _after("standing", body))
    standing = fact is not None or core != body
    if fiscal := _fiscal_year(core, standing):
        return replace(fiscal, text=body)
    names = _first_alias("alias", core) or _called(core, knows)
    if names is None and standing:
        names = _first_alias("alias_if_standing", core)
    if names and (knows is None or knows(names[1])):
        return Instruction("alias", *names, body)
    return Instruction("fact", "fact", body, body) if fact or (names and standing) else None


def _words() -> dict[str, Any]:
    return load("instructions")


@cache
def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source.replace("\n", ""), re.IGNORECASE)


def _after(opening: str, text: str) -> str:
    found = _pattern(_words()[opening]).match(simplified(text))
    return text[found.end() :] if found else text


def _matches(group: str, text: str) -> list[dict[str, str]]:
    """The named parts of each pattern that fits, cut from `text` so that they keep its script."""
    found = (_pattern(source).fullmatch(simplified(text)) for source in _words()[group])
    return [{name: text[slice(*m.span(name))] for name in m.groupdict()} for m in found if m]


def _first_alias(group: str, text: str) -> tuple[str, str] | None:
    for parts in _matches(group, text):
        new, old = parts["new"].strip(_QUOTES), parts["old"].strip(_QUOTES)
        if new and old and not re.search(r"[?？]$|什么|[吗呢]$", simplified(new + old)):
            return new, old
    return None


def _called(text: str, knows: Callable[[str], bool] | None) -> tuple[str, str] | None:
    found = _pattern(_words()["call"]).fullmatch(text)
    words = found["both"].replace(",", "").split() if found else []
    if not words or {words[0].casefold(), words[-1].casefold()} & set(_words()["not_a_name"]):
        return None
    for cut in range(len(words) - 1, 0, -1):
        old, new = " ".join(words[:cut]), " ".join(words[cut:])
        if knows is None or knows(old):
            return new.strip(_QUOTES), old.strip(_QUOTES)
    return None


def _withdrawn(text: str, knows: Callable[[str], bool] | None) -> Instruction | None:
    """An earlier instruction that `text` takes back."""
    for parts in _matches("stop_calling", text):
        names = _first_alias("alias", said := parts["verb"].removesuffix("ing") + parts["rest"])
        if names := names or _called(said, knows):
            return Instruction("alias", *names, text, "forgotten")
    for parts in _matches("forget", text):
        said = parts["what"].strip(_QUOTES)
        if _pattern(_words()["fiscal_year"]).search(simplified(said)) and not re.search(
            _YEAR, said
        ):
            return Instruction(_FISCAL, _FISCAL, "", said, "forgotten")
        names = _first_alias("alias", said) or _first_alias("alias_if_standing", said)
        if names := names or _called(said, knows):
            return Instruction("alias", *names, said, "forgotten")
        # "Forget Germany" changes the last question, and nothing that is remembered.
        if "told" in parts:
            return Instruction("fact", "fact", said, said, "forgotten")
    return None


def _fiscal_year(text: str, standing: bool) -> Instruction | None:
    """When `text` says that the fiscal year starts, or else when it says that it does not."""
    plain, words = re.sub(r"(\d) 月", r"\1月", simplified(text).casefold()), _words()
    if not _pattern(words["fiscal_year"]).search(plain) or re.search(_YEAR, plain):
        return None
    ends = _pattern(words["ends"]).search(plain)
    if not (standing or ends or _pattern(words["starts"]).search(plain)):
        return None
    numbers = {name: number for number, names in enumerate(words["months"], 1) for name in names}
    month = rf"(?<![a-z])(?:{'|'.join(sorted(numbers, key=len, reverse=True))})(?![a-z])"
    said: dict[bool, list[str]] = {False: [], True: []}
    for clause in _pattern(words["clause_break"]).split(plain):
        if not _pattern(words["not_so_now"]).search(clause):
            said[bool(_pattern(words["denial"]).search(clause))] += re.findall(month, clause)
    if not (months := said[False] or said[True]):
        return None
    if _pattern(words["moved"]).search(plain):
        months = months[-1:]
    first = numbers[months[0]] % 12 + 1 if ends and len(months) == 1 else numbers[months[0]]
    return Instruction(_FISCAL, _FISCAL, str(first), text, "holds" if said[False] else "denied")
