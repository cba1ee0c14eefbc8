"""The graph's own sentences, in the user's language."""

from ttgraph.language.wordlists import load


def say(language: str, sentence: str, /, **values: object) -> str:
    return str(load("replies")[language][sentence]).format(**values)


def month_name(number: int, language: str) -> str:
    from babel.dates import get_month_names

    return str(get_month_names("wide", locale=language)[number])
