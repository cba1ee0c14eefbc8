"""Shortening a text without a model: its head, its shape, and the parts that bear on the task."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, takewhile
from typing import Any

from ttgraph.language import BM25, keywords
from ttgraph.models import as_json, estimate, remembered

Count = Callable[[str], int]

GAP = "…"
_PIECE_LENGTH = 240
_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|(?<=[。！？；])")
_LONGEST_TOKEN = 16
_FIELDS_SHOWN = 8
_NESTING_SHOWN = 3
_RUN = re.compile(r"([^\d\n]{1,60}?)\1{5,}")
_LEAST_RUN = 60
_DIGITS = re.compile(r"\d+")
_ODD_SHARE = 4
"""Pieces stand out if no more than one in this many has words of its own."""


@remembered
def terms(text: str) -> tuple[str, ...]:
    """The keywords of `text`. A history is read again on every turn, so they are remembered."""
    return tuple(keywords(text))


def handle_of(text: str) -> str:
    """A short name for `text`, the same in every process."""
    return "r" + hashlib.blake2s(text.encode(errors="replace"), digest_size=3).hexdigest()


def largest(most: int, fits: Callable[[int], bool]) -> int:
    """The largest number up to `most` that fits, where smaller ones fit too; 0 if none does."""
    low, high = 0, most
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if fits(middle) else (low, middle - 1)
    return low


def excerpt(text: str, budget: int, count: Count = estimate, task: str = "", note: str = "") -> str:
    """`text` in `budget` tokens, with `…` at each gap and then `note`; empty if nothing fits."""
    if count(text) <= budget:
        return text
    pieces, order = _pieces(text), _by_bearing(text, task)
    ending = f"\n{note}" if note else ""

    def shown(number: int) -> str:
        return _joined(pieces, sorted(order[:number])) + ending

    lengths = accumulate(len(pieces[index]) + 1 for index in order)
    most = sum(1 for _ in takewhile(lambda length: length <= _LONGEST_TOKEN * budget, lengths))
    number = largest(most, lambda n: count(shown(n)) <= budget)
    if number > 1 or (number and (len(pieces) == 1 or _odd(text))):
        return shown(number)
    # There is no room for both the head and the best piece, so each gives its beginning.
    first = [
        pieces[index] for index in order[:2] if index == order[0] or _bears(pieces[index], task)
    ]
    first = first[:1] if _odd(text) else first

    def clipped(length: int) -> str:
        return "\n".join(_clip(piece, length) for piece in first) + ending

    length = largest(_PIECE_LENGTH, lambda n: count(clipped(n)) <= budget)
    if length:
        return clipped(length)
    return note if count(note) <= budget else ""


def fold(text: str, max_tokens: int = 200, *, task: str = "", count: Count = estimate) -> str:
    """A finished branch's result in `max_tokens`: what bears on `task`, and how much was cut."""
    return excerpt(text, max_tokens, count, task, f"[Shortened from {shape(text)}.]") or excerpt(
        text, max_tokens, count, task
    )


def page(text: str, start: int, budget: int, count: Count = estimate) -> tuple[str, int]:
    """The stretch of `text` from the character `start` that fits, and where it ends."""
    rest = text[start : start + _LONGEST_TOKEN * budget]
    length = max(1, largest(len(rest), lambda n: count(rest[:n]) <= budget))
    return rest[:length], min(start + length, len(text))


@lru_cache(maxsize=256)
def shape(text: str) -> str:
    """How large `text` is and, for JSON, how it is laid out."""
    value = _parsed(text)
    if value is not None:
        return f"JSON, {_shape_of(value, _NESTING_SHOWN)}"
    lines = text.strip().count("\n") + 1
    return f"{lines:,} lines" if lines > 2 else f"{len(text):,} characters"


def _shape_of(value: Any, levels: int) -> str:
    if isinstance(value, list):
        inner = _shape_of(value[0], levels - 1) if value and levels else ""
        return f"{len(value):,} items" + (f" of {inner}" if inner else "")
    if not isinstance(value, dict) or not levels:
        return ""
    fields = []
    for key in list(value)[:_FIELDS_SHOWN]:
        inner = _shape_of(value[key], levels - 1) if isinstance(value[key], list) else ""
        fields.append(f"{key[:30]}: {inner}" if inner else key[:30])
    return "{" + ", ".join(fields + [GAP] * (len(value) > _FIELDS_SHOWN)) + "}"


def _parsed(text: str) -> list[Any] | dict[str, Any] | None:
    try:
        value = json.loads(text) if text.lstrip().startswith(("[", "{")) else None
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, list | dict) else None


@lru_cache(maxsize=256)
def _pieces(text: str) -> Sequence[str]:
    value = _parsed(text)
    lines = _records(value, "", _NESTING_SHOWN) if value else text.splitlines()
    return [piece for line in lines for piece in _split(line.rstrip()) if piece] or [""]


def _records(value: Any, path: str, levels: int) -> Iterator[str]:
    text = as_json(value)
    if len(text) <= _PIECE_LENGTH or not levels or not isinstance(value, list | dict):
        yield f"{path}: {text}" if path else text
    elif isinstance(value, list):
        for item in value:
            yield from _records(item, path, 0)
    else:
        # A long list would push the fields after it, such as a total, out of the head.
        for key in sorted(value, key=lambda key: isinstance(value[key], list | dict)):
            yield from _records(value[key], f"{path}.{key}".lstrip("."), levels - 1)


def _split(line: str) -> Iterator[str]:
    for sentence in _SENTENCE_END.split(line) if len(line) > _PIECE_LENGTH else [line]:
        if len(sentence) > _LEAST_RUN and (parts := _RUN.sub(_once, sentence)) != sentence:
            yield from (piece for part in parts.split("\n") for piece in _split(part.strip()))
            continue
        start = 0
        while len(sentence) - start > _PIECE_LENGTH:
            end = sentence.rfind(" ", start + 1, start + _PIECE_LENGTH)
            end = end if end > 0 else start + _PIECE_LENGTH // 3
            yield sentence[start:end].strip()
            start = end
        yield sentence[start:].strip() if start else sentence


def _once(run: re.Match[str]) -> str:
    """A long run of one word or sign is a piece of its own, so that it fills no other."""
    return f"\n{run[1].strip()}{GAP}\n" if len(run[0]) > _LEAST_RUN else run[0]


@lru_cache(maxsize=256)
def _odd(text: str) -> Sequence[int]:
    """In a text that mostly repeats itself, such as a log, the pieces that say something else."""
    pieces = _pieces(text)
    documents = [set(keywords(_DIGITS.sub(" ", piece))) for piece in pieces]
    holding = Counter(word for document in documents for word in document)
    runs = {i for i, piece in enumerate(pieces) if piece.endswith(GAP)}
    own = [sum(holding[word] == 1 for word in document) for document in documents]
    odd = [index for index, number in enumerate(own) if number and index not in runs]
    size = sum(len(pieces[index]) for index in odd)
    return sorted(odd, key=lambda index: -own[index]) if size * _ODD_SHARE <= len(text) else []


def is_padded(text: str) -> bool:
    """Whether a short excerpt holds all that `text` has to say."""
    return bool(_odd(text))


@lru_cache(maxsize=256)
def _by_bearing(text: str, task: str) -> Sequence[int]:
    """The pieces by their claim to stay: odd ones, the head, matches, the end, the rest."""
    pieces = _pieces(text)
    matches: list[int] = []
    if wanted := terms(task):
        documents = [keywords(piece) for piece in pieces]
        holding = Counter(word for document in documents for word in set(document))
        # A word in every row, such as a field's name, marks none of them.
        telling = [word for word in wanted if holding[word] <= max(1, len(pieces) // 2)]
        scores = BM25(documents).scores(telling)
        matches = sorted((i for i, score in enumerate(scores) if score), key=lambda i: -scores[i])
    head = range(min(3, len(pieces)))
    odd = sorted(_odd(text), key=lambda index: (index not in matches[:1], index != 0))
    order = [*odd[:1], *matches[:1], *odd] if odd else [0, *matches[:1]]
    order += [*head, *matches, len(pieces) - 1, *range(len(pieces))]
    if not odd:
        return list(dict.fromkeys(order))
    # Of equal pieces of padding, one says it all.
    first: dict[str, int] = {}
    for index in order:
        first.setdefault(pieces[index], index)
    return list(first.values())


def _bears(piece: str, task: str) -> bool:
    return not set(terms(task)).isdisjoint(terms(piece))


def _clip(piece: str, length: int) -> str:
    if len(piece) <= length:
        return piece
    # Half of a number would be read as another number.
    return re.sub(r"\d[\d.,]*$", "", piece[:length]) + GAP


def _joined(pieces: Sequence[str], kept: Sequence[int]) -> str:
    lines, following = [], 0
    for index in kept:
        lines += [GAP, pieces[index]] if index > following else [pieces[index]]
        following = index + 1
    return "\n".join(lines + [GAP] * (following < len(pieces)))
