"""Reads questions.txt."""

import re
from pathlib import Path


def questions():
    """Each business, wording and right SQL. The SQL is None where it must be declined."""
    business, short, wordings = "", {}, []
    for line in Path(__file__).with_name("questions.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            business = line.strip("[]")
        elif line.startswith("$"):
            name, text = line.split(" = ", 1)
            short[name] = text
        elif line.startswith(" "):
            sql = re.sub(r"\$\w+", lambda name: short[name[0]], line.strip())
            sql = re.sub(r"in\((.+?), (\S+), (\S+?)\)", r"\1 >= '\2' AND \1 < '\3'", sql)
            yield from ((business, text, None if sql == "DECLINED" else sql) for text in wordings)
        elif not line.startswith("#"):
            wordings = line.split(" | ")
