"""What `learn` and `check` say when they are done."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ttgraph.analysis.finished.findings import Finding
from ttgraph.analysis.finished.words import say

_SHOWN = 100
"""Characters of a sentence."""


def summary_of_check(findings: Sequence[Finding], language: str) -> list[str]:
    counts = Counter(finding.status for finding in findings)
    numbers = {status: counts[status] for status in ("confirmed", "contradicted", "unplaced")}
    lines = [say(language, "checked", total=sum(numbers.values()), **numbers)]
    lines += _listed(findings, "contradicted", "contradicted", language)
    lines += _listed(findings, "unplaced", "unplaced", language)
    return lines + _unless_found(findings, language)


def summary_of_learning(findings: Sequence[Finding], template: str, language: str) -> list[str]:
    changing = [finding for finding in findings if finding.status != "fixed"]
    placed = sum(finding.status == "confirmed" for finding in changing)
    lines = [say(language, "learned", template=template, placed=placed, total=len(changing))]
    lines += _listed(findings, "contradicted", "contradicted", language)
    lines += _listed(findings, "ambiguous", "ambiguous", language)
    lines += _listed(findings, "unplaced", "marked", language)
    if fixed := dict.fromkeys(f.written for f in findings if f.status == "fixed"):
        lines.append(say(language, "fixed", "; ".join(fixed)))
    return lines + _unless_found(findings, language)


def _unless_found(findings: Sequence[Finding], language: str) -> list[str]:
    numbers = [f.status for f in findings if f.kind == "number" and f.status != "fixed"]
    return [say(language, "no_figures")] * (len(numbers) > 2 and "confirmed" not in numbers)


def _listed(findings: Sequence[Finding], status: str, title: str, language: str) -> Iterator[str]:
    for at, finding in enumerate(each for each in findings if each.status == status):
        if not at:
            yield say(language, title)
        text = finding.written
        if status == "contradicted":
            parts = {"value": finding.value, "reading": finding.reading.rstrip(".。")}
            text = say(language, "should_be", written=text, **parts)
        elif before := _before(finding):
            text += f"  ({before}…)"
        yield f"  {finding.place}: {text}"
        yield from (f"    {number}. {choice}" for number, choice in enumerate(finding.choices, 1))


def _before(finding: Finding) -> str:
    """The words before it. The rest of its sentence may hold figures that are in no doubt."""
    sentence = finding.sentence
    at = max(sentence.find(finding.written), 0)
    before = "".join("#" if character.isdigit() else character for character in sentence[:at])
    return before[-_SHOWN:].lstrip()
