"""Paragraphs that cannot invent: code finds the facts, and a model may only reword them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from ttgraph.charts import infer_fields, inline, result_of
from ttgraph.context import Scope
from ttgraph.documents.prose.facts import Facts
from ttgraph.documents.prose.findings import find_facts
from ttgraph.errors import InputError
from ttgraph.language import Formatter, Period, any_word, capital, load, simplified
from ttgraph.reading import read_presentation
from ttgraph.settings import ProseSettings
from ttgraph.sources import Field, Result

_LONGEST_HEADING = 70
_DEEPEST = 4


@dataclass(frozen=True)
class Paragraph:
    text: str
    reworded: bool = False
    """Whether a model wrote the text, and it passed the check."""
    refused: tuple[str, ...] = ()
    """Why a model's text was not kept, if one was asked."""


def describe(
    wording: str,
    result: Result,
    fields: Sequence[Field],
    formatter: Formatter,
    *,
    context: str = "",
    period: Period | None = None,
    last_day: date | None = None,
    baseline: Result | None = None,
    scope: Scope | None = None,
    sql: str = "",
    settings: ProseSettings | None = None,
) -> Paragraph:
    """A paragraph about a result. `baseline` is the same query's result in the previous period."""
    fields = fields or infer_fields(result, wording, sql)
    facts = find_facts(wording, result, fields, formatter, baseline, sql, period, last_day)
    paragraph = _paragraph(facts, formatter, context, period, scope, settings)
    return replace(paragraph, text=_headed(paragraph.text, wording, facts, formatter))


def describe_values(
    context: str,
    values: Any,
    formatter: Formatter,
    *,
    scope: Scope | None = None,
    settings: ProseSettings | None = None,
) -> Paragraph:
    """A paragraph about a dict of named values and lists of rows, or about one list of rows."""
    if not isinstance(values, Mapping | list | tuple):
        raise InputError(
            "The data for a paragraph are neither named values nor rows.",
            'Give a dict such as {"revenue": 120, "by region": [{"region": "East", "sales": 12}]}.',
        )
    found = _loose_facts("", values, formatter, 0)
    if len(found) == 1:
        return _paragraph(found[0], formatter, context, None, scope, settings)
    # Each part is checked against its own facts, so that no number can move to another measure.
    parts = [_paragraph(facts, formatter, context, None, scope, settings) for facts in found]
    words = formatter.phrases("prose")
    return Paragraph(
        words["space"].join(part.text for part in parts) or words["no_data"],
        any(part.reworded for part in parts),
        tuple(reason for part in parts for reason in part.refused),
    )


def paragraph_of(
    facts: Facts, formatter: Formatter, scope: Scope | None, settings: ProseSettings
) -> Paragraph:
    """The paragraph of facts that were found elsewhere. With a `scope`, its model may reword it."""
    return _paragraph(facts, formatter, "", None, scope, settings)


def _loose_facts(name: str, value: Any, formatter: Formatter, depth: int) -> list[Facts]:
    words = formatter.phrases("prose")
    if depth > _DEEPEST:
        raise InputError(f"The data under {name!r} are nested too deeply.", "Give values and rows.")
    if isinstance(value, Mapping) and not isinstance(value.get("data", value.get("rows")), list):
        if depth and len(value) > 1 and all(isinstance(v, int | float) for v in value.values()):
            value = [{words["entry"]: key, name: item} for key, item in value.items()]
            facts = _rows_facts(name, value, formatter, summable=False)
            return [facts]
        return [
            facts
            for key, item in value.items()
            for facts in _loose_facts(f"{name} {key}".strip(), item, formatter, depth + 1)
        ]
    if isinstance(value, list | tuple):
        value = [
            row if isinstance(row, Mapping) else {name or words["entry"]: row} for row in value
        ]
    elif not isinstance(value, Mapping):
        result = Result([name], [[value]])
        field = infer_fields(result)[0]
        if field.role in ("dimension", "time"):
            shown = formatter.value(value, field.format)
            return [
                Facts([words["named_value"].format(measure=field.label, value=shown)], fixed=True)
            ]
        return [replace(find_facts("", result, (field,), formatter), fixed=True)]
    return [_rows_facts(name, value, formatter, summable=True)]


def _rows_facts(name: str, rows: Any, formatter: Formatter, summable: bool) -> Facts:
    result, wording = result_of(rows), name.replace("_", " ")
    fields = infer_fields(result, wording)
    fields = tuple(replace(field, additive=field.additive and summable) for field in fields)
    sql = str(rows.get("sql") or "") if isinstance(rows, Mapping) else ""
    facts = find_facts(wording, result, fields, formatter, sql=sql)
    if name and not facts.subjects:
        heading = formatter.phrases("prose")["heading"]
        subject = capital(wording)
        facts.sentences[:1] = [heading.format(subject=subject, text=t) for t in facts.sentences[:1]]
    return facts


def _paragraph(
    facts: Facts,
    formatter: Formatter,
    context: str,
    period: Period | None,
    scope: Scope | None,
    settings: ProseSettings | None,
) -> Paragraph:
    settings, space = settings or ProseSettings(), formatter.phrases("prose")["space"]
    text, refused = None, list[str]()
    if scope and scope.model and settings.reword and not facts.fixed:
        from ttgraph.documents.prose.rewording import reword

        given = [period.label(formatter.language)] if period else []
        text, refused = reword(facts, formatter, scope, context, given, settings.repairs)
    sentences = [text] if text else facts.sentences
    return Paragraph(space.join(sentences + facts.caveats), bool(text), tuple(refused))


def _headed(text: str, wording: str, facts: Facts, formatter: Formatter) -> str:
    """Lead with the request when it narrows the subject, as "in Canada" does."""
    words, subject = load("prose"), read_presentation(wording).subject
    rest = simplified(subject).lower()
    if not facts.labels or len(subject) > _LONGEST_HEADING:
        return text
    if re.search(any_word(words["not_a_heading"]), simplified(wording).lower()):
        return text
    labels = [simplified(label).lower() for label in facts.labels if label.strip()]
    left = re.sub(any_word(labels + words["generic"]), "", rest)
    if not re.search(r"\w", left) or not any(label in rest for label in labels):
        return text
    if text.lower().startswith(facts.labels[0].lower()):
        text = inline(facts.labels[0]) + text[len(facts.labels[0]) :]
    heading: str = formatter.phrases("prose")["heading"]
    return heading.format(subject=capital(subject), text=text)
