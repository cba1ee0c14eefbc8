"""The loop's questions to the user, and the reading of their replies."""

import ast
import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from ttgraph.conversation import chosen
from ttgraph.language import (
    expression,
    find_numbers,
    keywords,
    load,
    normalise,
    pattern,
    simplified,
    stem,
    words,
)
from ttgraph.tools.evidence import codes_in, emails_in
from ttgraph.tools.loop import Loop
from ttgraph.tools.schemas import choices_of, coerced, fits, is_identifier, types_of
from ttgraph.tools.tool import Call, Data, Origin, Tool, as_text
from ttgraph.tools.vocabulary import FILE, first_word, name_terms, says, spaced, word_set
from ttgraph.tools.wording import literal, proposal, say

_PUNCTUATION = re.compile(r"[\s.,!;~。、'\"“”—–-]*")
_LONGEST_DATA = 2000


@dataclass(frozen=True)
class Question:
    text: str
    options: tuple[str, ...] = ()


def next_question(loop: Loop, tools: Mapping[str, Tool]) -> Question | None:
    """What the user must say before the next round can run: values first, then approval."""
    if lacking := _lacking(loop):
        call, name = loop.calls[lacking[0]], lacking[1]
        return _for_value(call, name, _schema(call, name, tools), loop.language)
    if position := _unapproved(loop, tools):
        call = loop.calls[position[0]]
        question = say(loop.language, "approve_again" if loop.has_made(call) else "approve")
        choices = tuple(load(FILE)[loop.language]["choices"])
        return Question(f"{proposal(call, loop.language)}\n\n{question}", choices)
    return None


def answered(
    loop: Loop, reply: str, tools: Mapping[str, Tool], is_request: Callable[[str], bool]
) -> Loop | None:
    """`loop` with the reply to its question, or None if the message stands alone.

    `is_request` says whether a text asks for something else that the agent can do.
    """
    lacking = _lacking(loop)
    # Asked for a value, the user may well give a list.
    verdict = (
        None
        if lacking and _is_data(reply) and not _is_boolean(loop, lacking, tools)
        else _verdict(reply)
    )
    if lacking is None:
        waiting = _unapproved(loop, tools)
        if not waiting:
            # The tool has gone since the question was put, which the run will now say.
            return None if verdict is None else replace(loop, declined=not verdict)
        call = loop.calls[waiting[0]]
        rest = reply if _is_data(reply) else _without_own_verb(reply, call)
        if (verdict := _verdict(rest)) is None:
            return None if keywords(rest) else loop
        approved = loop.with_call(waiting[0], replace(call, approved=True))
        return approved if verdict else replace(loop, declined=True)
    call, name = loop.calls[lacking[0]], lacking[1]
    schema = _schema(call, name, tools)
    if _is_boolean(loop, lacking, tools):
        value = verdict
    elif (value := _picked(reply, call.lacks[name])) is None:
        if verdict is not None:
            return loop if verdict else replace(loop, declined=True)
        value = (
            None if _stands_alone(reply, call, tools, is_request) else _value(reply, name, schema)
        )
    if value is None:
        return None
    if not fits(value, schema):
        return loop
    call = replace(
        call,
        args=call.args | {name: value},
        origins=call.origins | {name: Origin("request")},
        lacks={other: found for other, found in call.lacks.items() if other != name},
    )
    return loop.with_call(lacking[0], call)


def _lacking(loop: Loop) -> tuple[int, str] | None:
    return next(((n, name) for n, call in enumerate(loop.calls) for name in call.lacks), None)


def _is_boolean(loop: Loop, lacking: tuple[int, str], tools: Mapping[str, Tool]) -> bool:
    return "boolean" in types_of(_schema(loop.calls[lacking[0]], lacking[1], tools))


def _unapproved(loop: Loop, tools: Mapping[str, Tool]) -> list[int]:
    """A change that the settings allow still waits if it would be made a second time."""
    return [
        position
        for position, call in enumerate(loop.calls)
        if (tool := tools.get(call.name))
        and not (call.approved or call.result)
        and (tool.needs_approval or (tool.changes and loop.has_made(call)))
    ]


def _schema(call: Call, name: str, tools: Mapping[str, Tool]) -> Data:
    return tools[call.name].properties.get(name, {}) if call.name in tools else {}


def _for_value(call: Call, name: str, schema: Data, language: str) -> Question:
    if options := tuple(map(as_text, call.lacks[name])):
        listed = "\n".join(f"{n}. {literal(option)}" for n, option in enumerate(options, 1))
        return Question(f"{say(language, 'which', name=spaced(name))}\n\n{listed}", options)
    about = " ".join(str(schema.get("description", "")).split()).rstrip(".。")
    about = f" ({about[:200]})" if about else ""
    return Question(say(language, "what", tool=call.name, name=literal(name), about=about))


def _verdict(reply: str) -> bool | None:
    """Yes or no, if the reply says nothing else: "yes, but to my office" approves nothing."""
    if _is_data(reply):
        return _is_plain_yes(_parsed(reply))
    rest, agrees = pattern("agreeing", FILE).subn(" ", normalise(reply))
    rest, denies = pattern("negations", FILE).subn(" ", rest)
    rest, stops = pattern("stopping", FILE).subn(" ", rest)
    rest = pattern("reply_fillers", FILE).sub(" ", rest)
    if re.search(r"[\w?]", rest):
        return None
    if denies or stops:
        return False
    return True if agrees and _PUNCTUATION.fullmatch(rest) else None


def _is_data(reply: str) -> bool:
    """Whether a host resumed the interrupt with a mapping or a list, which reaches us as text."""
    return isinstance(_parsed(reply), dict | list | tuple | set)


def _parsed(reply: str) -> Any:
    if reply.startswith(("{", "[", "(")) and len(reply) <= _LONGEST_DATA:
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return parse(reply)
    return None


def _is_plain_yes(data: Any) -> bool:
    """Whether every value says yes, under names that say nothing else: `{"approved": True}`."""
    if isinstance(data, dict):
        names = all(_verdict(f"yes {name}") for name in data)
        return names and _is_plain_yes(list(data.values()))
    if isinstance(data, list | tuple):
        return bool(data) and all(map(_is_plain_yes, data))
    return data is True or (isinstance(data, str) and _verdict(data) is True)


def _without_own_verb(reply: str, call: Call) -> str:
    """To `cancel_order`, "yes, cancel it" is a yes, and "cancel it" alone could be either."""
    own = name_terms(call.name)
    kept = [word for word in words(reply) if stem(word) not in own or says("negations", word)]
    return reply if len(kept) == len(words(reply)) or "?" in normalise(reply) else " ".join(kept)


def _picked(reply: str, candidates: tuple[Any, ...]) -> Any:
    options = [as_text(candidate) for candidate in candidates]
    option = chosen(reply, options) if options else None
    return None if option is None else candidates[options.index(option)]


def _stands_alone(
    reply: str, call: Call, tools: Mapping[str, Tool], is_request: Callable[[str], bool]
) -> bool:
    if reply.endswith(("?", "？")) or first_word(reply) in word_set("request_openings"):
        return True
    said, others = set(keywords(reply)), (name_terms(name) for name in tools if name != call.name)
    return any(len(terms) > 1 and terms <= said for terms in others) or is_request(reply)


def _value(reply: str, name: str, schema: Data) -> Any:
    """The value that a reply gives, or None if it holds none of that kind."""
    opening = expression("value_opening", FILE).match(simplified(reply))
    bare = reply[opening.end() if opening else 0 :].strip().rstrip(".。")
    types = types_of(schema) - {"null"}
    is_short = len(words(reply)) <= 2
    if is_identifier(name) and not choices_of(schema):
        codes = codes_in(reply)
        return coerced(codes[0] if len(codes) == 1 else bare, schema) if codes or is_short else None
    if types and types <= {"integer", "number"}:
        numbers = [number.value for number in find_numbers(reply)]
        if len(numbers) != 1:
            return bare if is_short else None
        return int(numbers[0]) if numbers[0] == int(numbers[0]) else float(numbers[0])
    if "email" in spaced(name).split() and len(emails := emails_in(reply)) == 1:
        return emails[0]
    if types == {"array"} and not bare.startswith("["):
        return [coerced(item.strip(), schema.get("items")) for item in re.split("[,，、]", bare)]
    if choices_of(schema):
        return coerced(bare, schema) if is_short else None
    # Free text, such as a message to send, is passed on as it was typed.
    is_free = not word_set("free_texts").isdisjoint(spaced(name).split())
    return coerced(reply if is_free else bare, schema)
