"""The notes at the end of a document, and the source that is shown for each figure."""

from ttgraph.documents.answers import Filled
from ttgraph.documents.filling import Filling
from ttgraph.documents.marks import printable
from ttgraph.documents.words import say


def notes(filling: Filling, *, dated: bool = True) -> list[str]:
    """What a reader must know before trusting the figures. `dated` adds when a batch read them."""
    answers = [
        (placeholder, filled)
        for key, placeholder in filling.used.items()
        if (filled := filling.filled.get(key)) and filled.status == "filled"
    ]
    found = []
    if filling.settings.warnings_in_document:
        # A gap has a warning when the data are at fault, and not the request.
        used = [filling.filled[key] for key in filling.used if key in filling.filled]
        found = [warning for filled in used for warning in filled.warnings]
        found += sorted(filled.dated for filled in used if dated and filled.dated)[-1:]
    unreviewed = {f"“{p.question}”": 1 for p, f in answers if f.query and f.query.unreviewed}
    if unreviewed:
        questions = say(filling.language, "comma").join(unreviewed)
        found.append(say(filling.language, "unreviewed", questions=questions))
    return [printable(note) for note in dict.fromkeys(found)]


def source_lines(filling: Filling, key: str) -> list[tuple[str, str]]:
    """Where the answer to `key` came from, as pairs of a phrase's name and a text."""
    placeholder, filled = filling.used.get(key), filling.filled.get(key)
    lines = [("placeholder", placeholder.question)] if placeholder else []
    if filled:
        lines += _provenance(filled, filling.language)
    lines.append(("error", filling.gaps.get(key, "")))
    return [(name, printable(text)) for name, text in lines if text]


def _provenance(filled: Filled, language: str) -> list[tuple[str, str]]:
    query, result = filled.query, filled.result
    lines = [("reading", filled.reading), ("query", filled.over_metrics)]
    if query:
        origin = say(language, f"origin_{query.source}")
        if query.unreviewed:
            origin = say(language, "aside", name=origin, detail=say(language, "not_reviewed"))
        lines += [
            ("sql", query.sql),
            ("parameters", ", ".join(f"{name} = {v}" for name, v in filled.params.items())),
            ("origin", origin),
            ("approver", ", ".join(filter(None, [query.approved_by, query.approved_at]))),
        ]
    if result:
        more = "+" if result.truncated and result.row_count is None else ""
        lines.append(("rows", f"{result.row_count or len(result.rows)}{more}"))
    lines.append(("ran_at", filled.ran_at))
    return [*lines, *(("warning", text) for text in filled.warnings), ("error", filled.error)]
