"""Finds the direction words of a passage."""

import re
from functools import cache

from ttgraph.analysis.finished.spots import Amount, Turn
from ttgraph.analysis.finished.words import found_in, is_only
from ttgraph.documents import Passage
from ttgraph.language import any_word, folded, listed, load


@cache
def _pairs() -> dict[str, tuple[int, str, bool]]:
    """Each word's sign and opposite, and whether it judges."""
    words, found = load("learning"), dict[str, tuple[int, str, bool]]()
    for pair in (*load("formats")["directions"], *words["directions"], *words["judgements"]):
        for sign, word, opposite in ((1, pair[0], pair[1]), (-1, pair[1], pair[0])):
            found.setdefault(word, (sign, opposite, pair in words["judgements"]))
    return found


@cache
def _pattern() -> re.Pattern[str]:
    return re.compile(any_word(_pairs()), re.IGNORECASE)


def find_turns(passage: Passage, amounts: list[Amount]) -> list[Turn]:
    """Each amount gets the word that stands right beside it."""
    text, turns = passage.text, list[Turn]()
    idioms = found_in(text, "not_directions")
    for found in _pattern().finditer(text):
        word = " ".join(found[0].lower().split())
        if word not in _pairs() or any(s <= found.start() < e for s, e in idioms):
            continue
        sign, opposite, judges = _pairs()[word]
        if found[0][0].isupper():
            opposite = opposite.upper() if found[0].isupper() else opposite.capitalize()
        is_neutral = folded(word) in listed("neutral_directions", "learning")
        turn = Turn(
            passage,
            *found.span(),
            sign=sign,
            opposite=opposite,
            judges=judges,
            is_neutral=is_neutral,
        )
        turns.append(turn)
        # "Above 5%" is a limit, and "5% above" a direction.
        leads = word not in load("formats")["only_after"]
        later = next((a for a in amounts if leads and a.whole[0] >= turn.end), None)
        earlier = next((a for a in reversed(amounts) if a.whole[1] <= turn.start), None)
        if later and is_only(text[turn.end : later.whole[0]], "links"):
            later.turn = turn
        elif earlier and not earlier.turn and not text[earlier.whole[1] : turn.start].strip():
            earlier.turn = turn
    return turns
