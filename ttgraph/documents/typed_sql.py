"""SQL as a word processor leaves it, turned back into what was typed."""

import re

_PIECES = re.compile(
    r"""(?P<kept> --[^\n]* | /\*.*?(?:\*/|\Z) | '(?:[^']|'')*'(?![^\W\d]) | "[^"]*"(?![^\W\d]) )
    | ['‘’] (?P<single> (?: [^'‘’] | ['‘’]{2} | (?<=[a-z])’(?=[a-z]) )*+ ) ['‘’]
    | ["“”] (?P<double> [^"“”]* ) ["“”]
    | (?P<minus> [–−] )
    | (?P<pipe> \\\| )""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_INNER_QUOTE = re.compile("['‘’]{2}|’")


def straightened(sql: str) -> str:
    """`sql` with straight quotes and minus signs. Strings in straight quotes stay as they are."""
    return _PIECES.sub(_as_typed, sql)


def _as_typed(piece: re.Match[str]) -> str:
    if piece["single"] is not None:
        return "'" + _INNER_QUOTE.sub("''", piece["single"]) + "'"
    if piece["double"] is not None:
        return f'"{piece["double"]}"'
    return piece["kept"] or ("-" if piece["minus"] else "|")
