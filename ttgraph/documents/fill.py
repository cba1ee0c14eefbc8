"""From answers to finished files, or to one answer in a chat."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ttgraph.documents.answers import Filled, advice_of, fields_of, is_empty, kind_of, within_limit
from ttgraph.documents.filling import Filling
from ttgraph.documents.grammar import Tag
from ttgraph.documents.keeping import is_worse
from ttgraph.documents.markdown.text import escape, grid_text
from ttgraph.documents.moved import moved_figures
from ttgraph.documents.outputs import Outputs, check_outputs, format_of
from ttgraph.documents.pieces import Figure, Gap, cell_text, table_of
from ttgraph.documents.record import last_record, make_record, record_bytes, record_path
from ttgraph.documents.template import Template
from ttgraph.errors import InputError
from ttgraph.language import Formatter, say
from ttgraph.plans import Kind, Occasion
from ttgraph.settings import DocumentSettings
from ttgraph.storage import write_atomically

__all__ = [
    "Filled",
    "Written",
    "check_outputs",
    "kind_of",
    "render_answer",
    "within_limit",
    "write_report",
]

CHAT_ROWS = 50


@dataclass(frozen=True)
class Written:
    paths: list[Path]
    warnings: list[str]
    """Those found while writing. Each answer's own are in its `Filled`."""
    gaps: dict[str, str]
    """By key: why an answer could not be shown, such as many rows for one value."""
    record: Path | None = None


def write_report(
    template: Template,
    filled: Mapping[str, Filled],
    occasion: Occasion,
    outs: Sequence[Path],
    formatter: Formatter,
    settings: DocumentSettings,
) -> Written:
    """Write each of `outs`, and the record. No file is touched until all of them are made."""
    check_outputs(template, outs)
    filling = Filling(template, filled, occasion, formatter, settings)
    if is_worse(filling, outs):
        kept = say(template.language, "kept", files=", ".join(map(str, outs)))
        return Written([], [kept], filling.gaps)
    outputs, files = Outputs(filling), dict[Path, bytes]()
    for out in dict.fromkeys(outs):
        files |= outputs.files(out)
    warnings = [
        *template.warnings,
        *filling.warnings,
        *_advice(filling),
        *_font_warnings(filling, outs),
    ]
    beside = record_path(outs[0]) if outs and settings.record else None
    if beside:
        record = make_record(filling, outs)
        try:
            earlier = last_record(beside, record["series"], search=not occasion.each)
        except InputError as newer:
            warnings.append(f"No record was written. {newer}")
            beside = None
        else:
            moved = moved_figures(filling, record, earlier) if earlier else []
            warnings += moved
            files[beside] = record_bytes(record | {"moved": moved})
    for path, content in files.items():
        write_atomically(path, content)
    return Written(list(dict.fromkeys(outs)), list(dict.fromkeys(warnings)), filling.gaps, beside)


def _advice(filling: Filling) -> Iterator[str]:
    for key, placeholder in filling.used.items():
        if filled := filling.filled.get(key):
            yield from (f"{placeholder.place}: {advice}" for advice in advice_of(filled))


def _font_warnings(filling: Filling, outs: Sequence[Path]) -> list[str]:
    charts = [piece.spec for piece in filling.pieces if isinstance(piece, Figure)]
    # Elsewhere a chart's labels are text, shown in the reader's own fonts.
    drawn = {".md", ".html", ".docx", ".pdf"} if filling.settings.png_charts else {".pdf"}
    if not charts or not drawn.intersection(map(format_of, outs)):
        return []
    from ttgraph.charts import missing_font

    return [advice for spec in charts if (advice := missing_font(spec))]


def render_answer(
    filled: Filled, kind: Kind, formatter: Formatter, wording: str = "", rows: int = CHAT_ROWS
) -> str:
    """One answer as Markdown. A chart is given as its description and its rows."""
    result = filled.result
    if filled.status == "failed" or result is None:
        return filled.error
    if kind == "text" and filled.text:
        return escape(filled.text, starts_line=True)
    if is_empty(result):
        return formatter.no_data
    fields = fields_of(filled, result)
    if len(result.rows) == len(fields) == 1 and not result.truncated:
        text = cell_text(result.rows[0][0], fields[0], fields[0].format, formatter)
        return escape(text, starts_line=True)
    try:
        table = table_of(filled, result, Tag(text=wording), rows, formatter, [])
    except Gap:
        table = table_of(filled, result, Tag(), rows, formatter, [])
    caption = f"{escape(filled.chart.alt, starts_line=True)}\n\n" if filled.chart else ""
    return caption + grid_text(table)
