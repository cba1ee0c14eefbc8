"""Where the words part in a name that was written for a program."""

import re

# Two small letters must follow the last capital of a run, so that `userIDs` keeps its "IDs".
_CASE_CHANGE = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z\d])(?=[A-Z][a-z]{2})")
_BEFORE_WHOLE_WORD = re.compile(r"(?<=[a-z])(?=[A-Z][a-z]|ID\b)")


def split_name(name: str, *, shown: bool = False) -> str:
    """`name` with a space for each underscore and change of case: "Billing Country".

    A name that will be `shown` is cut only before a whole word, so "YoY" and "PhD" stay whole.
    """
    return (_BEFORE_WHOLE_WORD if shown else _CASE_CHANGE).sub(" ", name).replace("_", " ")
