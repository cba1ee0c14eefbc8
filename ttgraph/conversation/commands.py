"""Whole messages that ask for something other than a new figure."""

import re
from typing import Literal, get_args

from ttgraph.language import load, normalise

Command = Literal["overview", "help", "show_all", "csv", "xlsx"]
"""What the data hold; how to ask; the last table in full, or as a file."""

_LONGEST = 100


def command_in(text: str) -> Command | None:
    if len(text) > _LONGEST:
        return None
    words = load("replies")["commands"]
    plain = re.sub(words["courtesy"], "", " ".join(normalise(text).split()).rstrip("?.!。 "))
    for command in get_args(Command):
        if any(re.fullmatch(each.format(**words["parts"]), plain) for each in words[command]):
            return command  # type: ignore[no-any-return]
    return None
