"""Tables: one model, built from a result, that every writer draws."""

from ttgraph.documents.tables.build import NoTable, build_grid, shortened
from ttgraph.documents.tables.columns import MARKS, Options, column_format
from ttgraph.documents.tables.fit import Part, column_shares, fitted, text_width
from ttgraph.documents.tables.model import TONE_COLOURS, Cell, Column, Grid, Row, RowKind, Tone

__all__ = [
    "MARKS",
    "TONE_COLOURS",
    "Cell",
    "Column",
    "Grid",
    "NoTable",
    "Options",
    "Part",
    "Row",
    "RowKind",
    "Tone",
    "build_grid",
    "column_format",
    "column_shares",
    "fitted",
    "shortened",
    "text_width",
]
