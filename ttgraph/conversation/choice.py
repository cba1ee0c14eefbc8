"""Which of the offered options a reply picks."""

from collections.abc import Sequence

from ttgraph.language import find_numbers, keywords, load, normalise


def chosen(reply: str, options: Sequence[str], *, loosely: bool = True) -> str | None:
    """The option that `reply` names by its number or its words, or None if it stands alone.

    `loosely`, some of its words will do.
    """
    plain = normalise(reply).strip(" .。!！")
    for option in options:
        if plain == normalise(option).strip(" .。!！"):
            return option
    fillers = {stem for word in load("choices")["fillers"] for stem in keywords(word)}
    for number in find_numbers(plain)[:1]:
        rest = set(keywords(plain[: number.start] + " " + plain[number.end :])) - fillers
        if not rest and number.value in range(1, len(options) + 1):
            return options[int(number.value) - 1]
    said = set(keywords(plain)) - fillers
    holding = [option for option in options if said and said <= set(keywords(option))]
    return holding[0] if loosely and len(holding) == 1 else None
