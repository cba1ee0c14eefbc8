"""A report that is asked for in words: its period, its rows and its formats."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from ttgraph.documents import default_name, load_template, parameter_name
from ttgraph.errors import InputError
from ttgraph.language import (
    any_of,
    find_periods,
    has_chinese,
    keywords,
    load,
    normalise,
    parse_period,
    pattern,
    say,
)
from ttgraph.nodes.services import Services
from ttgraph.nodes.state import Run
from ttgraph.plans import Occasion
from ttgraph.queries import Ladder
from ttgraph.semantics import Ref, spoken

_WORDS = "report_requests"


def is_called_off(text: str) -> bool:
    """Whether a message that names a report says not to make it."""
    return bool(pattern("calling_off", _WORDS).search(normalise(text)))


def only_calls_off(text: str) -> bool:
    """Whether a message says no more than "do not make the report"."""
    rest, nouns = pattern("report_nouns", "routes").subn(" ", normalise(text))
    for group in (("calling_off", _WORDS), ("report_words", "routes"), ("courtesy", _WORDS)):
        rest = pattern(*group).sub(" ", rest)
    return bool(nouns) and is_called_off(text) and not keywords(rest)


def read_report_request(
    run: Run, name: str, path: Path, occasion: Occasion, ladder: Ladder, services: Services
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The `report` input that a message stands for, and the rows that it is to be `within`."""
    text, period, label = _without_name(run.text, name), None, ""
    for mention in find_periods(text, occasion.as_of, occasion.fiscal_year_start)[:1]:
        period = text[mention.start : mention.end]
        label = parse_period(period, occasion.as_of, occasion.fiscal_year_start).label()
        text = f"{text[: mention.start]} {text[mention.end :]}"
    suffixes = []
    for suffix in load(_WORDS)["formats"]:
        text, found = pattern(suffix, _WORDS).subn(" ", text)
        suffixes += [f".{suffix}"] * bool(found)
    for group in (("report_nouns", "routes"), ("report_words", "routes"), ("courtesy", _WORDS)):
        text = pattern(*group).sub(" ", text)
    values = _values(text, run, occasion, ladder)
    marks = load_template(path, services.settings.documents).marks
    named = {parameter_name(mark.tag, replace(occasion, params=values)) for mark in marks}
    params = {key: value for key, value in values.items() if key in named}
    stem = Path(default_name(path, label, *map(str, values.values()), run.trace_id[:6]))
    outs = [stem.with_suffix(suffix) for suffix in suffixes] or [stem]
    report: dict[str, Any] = {
        "template": path,
        "period": period,
        "params": params,
        "each": list(params),
    }
    report["out"] = [services.home / "reports" / out for out in outs]
    return report, {key: value for key, value in values.items() if key not in params}


def _without_name(text: str, name: str) -> str:
    stem = r"[\W_]+".join(re.findall(r"[^\W_]+", Path(name).stem))
    return re.sub(rf"{re.escape(name)}|{stem}", " ", text, count=1, flags=re.IGNORECASE)


def _values(text: str, run: Run, occasion: Occasion, ladder: Ladder) -> dict[str, Any]:
    """The stored values that `text` names, by their dimension. Any other word is refused."""
    if not keywords(text):
        return {}
    schema, found = ladder.planner.schema, dict[str, Any]()
    dimensions = {schema.plain(Ref(defined=name)): name for name in ladder.definitions.dimensions}
    for value in ladder.planner.link(text, occasion).values:
        key = dimensions.get((value.table, value.column)) or spoken(value.column).replace(" ", "_")
        if key not in found and run.within.get(key, value.value) == value.value:
            found[key] = value.value
            text = re.sub(re.escape(value.words), " ", text, count=1, flags=re.IGNORECASE)
            text = re.sub(any_of([spoken(key)]), " ", text, count=1, flags=re.IGNORECASE)
    if keywords(text) or pattern("leaving_out", _WORDS).search(text):
        left = ("" if has_chinese(text) else " ").join(text.split()).strip(" ,.!?，。！？")
        raise InputError(say(run.language, "report_words_left", words=left))
    return found
