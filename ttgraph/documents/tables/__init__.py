"""Tables: one model, built from a result, that every writer draws."""

from ttgraph.documents.tables.fit import Part, column_shares, fitted, text_width
from ttgraph.documents.tables.model import TONE_COLOURS, Cell, Column, Grid, Row

__all__ = [
    "TONE_COLOURS",
    "Cell",
    "Column",
    "Grid",
    "Part",
    "Row",
    "column_shares",
    "fitted",
    "text_width",
]
