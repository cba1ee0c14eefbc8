"""One Word report on Chinook with 30 placeholders, 3 of them charts, for ttgraph and its peer."""

import json
from pathlib import Path

from docx import Document

_INVOICES = "FROM Invoice i WHERE i.InvoiceDate >= :period_start AND i.InvoiceDate < :period_end"
_LINES = _INVOICES.replace(" WHERE", " JOIN InvoiceLine l USING (InvoiceId) WHERE")
_TRACKS = _LINES.replace(
    " WHERE", " JOIN Track t USING (TrackId) JOIN Genre g USING (GenreId) WHERE"
)
_REVENUE = "SUM(l.UnitPrice * l.Quantity)"
_COUNTRIES = f"SELECT i.BillingCountry, {_REVENUE} {_LINES} GROUP BY 1 ORDER BY 2 DESC"
_GENRES = f"SELECT g.Name, {_REVENUE} {_TRACKS} GROUP BY 1 ORDER BY 2 DESC"

# Wording that the planner declines.
FOR_THE_MODEL = {
    "how many artists are on the roster": "SELECT COUNT(*) FROM Artist",
    "how many playlists have been curated": "SELECT COUNT(*) FROM Playlist",
    "bytes of the heftiest track": "SELECT MAX(Bytes) FROM Track",
}
# Each placeholder's kind, its words, and the SQL that a person would write for it.
PLACEHOLDERS = [
    ("value", "revenue", f"SELECT {_REVENUE} {_LINES}"),
    ("value", "units sold", f"SELECT SUM(l.Quantity) {_LINES}"),
    ("value", "number of invoices", f"SELECT COUNT(*) {_INVOICES}"),
    ("value", "active customers", f"SELECT COUNT(DISTINCT i.CustomerId) {_INVOICES}"),
    ("value", "average invoice value", f"SELECT AVG(i.Total) {_INVOICES}"),
    ("value", "highest invoice value", f"SELECT MAX(i.Total) {_INVOICES}"),
    ("value", "lowest invoice value", f"SELECT MIN(i.Total) {_INVOICES}"),
    ("value", "top country by revenue", f"{_COUNTRIES} LIMIT 1"),
    ("value", "top genre by revenue", f"{_GENRES} LIMIT 1"),
    *(
        ("value", f"{words} in {name}", f"SELECT {sql} {_LINES} AND i.BillingCountry = '{name}'")
        for name in ("USA", "Canada", "Brazil", "France")
        for words, sql in (("revenue", _REVENUE), ("units", "SUM(l.Quantity)"))
    ),
    *(
        ("value", f"{name} revenue", f"SELECT {_REVENUE} {_TRACKS} AND g.Name = '{name}'")
        for name in ("Rock", "Metal", "Jazz")
    ),
    ("value", "number of employees", "SELECT COUNT(*) FROM Employee"),
    ("value", "number of albums", "SELECT COUNT(*) FROM Album"),
    *(("value", words, sql) for words, sql in FOR_THE_MODEL.items()),
    ("table", "top 5 countries by revenue", f"{_COUNTRIES} LIMIT 5"),
    ("table", "top 5 genres by revenue", f"{_GENRES} LIMIT 5"),
    (
        "line",
        "revenue by month as a line",
        f"SELECT substr(i.InvoiceDate, 1, 7), {_REVENUE} {_LINES} GROUP BY 1",
    ),
    ("bar", "revenue by country", _COUNTRIES),
    ("pie", "revenue by genre as a pie", _GENRES),
]


def write_case(folder: Path, placeholders=PLACEHOLDERS) -> tuple[Path, Path, Path]:
    """Write ttgraph's template, the peer's template and the peer's queries."""
    ours, theirs = Document(), Document()
    for document in (ours, theirs):
        document.add_heading("Sales review", 1)
    for number, (kind, words, _) in enumerate(placeholders):
        prefix = {"value": "", "table": "table: "}.get(kind, "chart: ")
        label = f"Figure {number + 1}: " if kind == "value" else ""
        ours.add_paragraph(f"{label}{{{{ {prefix}{words} }}}}")
        if kind == "table":
            rows = theirs.add_table(3, 2).rows
            rows[0].cells[0].text = f"{{%tr for row in v{number} %}}"
            rows[1].cells[0].text, rows[1].cells[1].text = "{{ row[0] }}", "{{ row[1] }}"
            rows[2].cells[0].text = "{%tr endfor %}"
        else:
            theirs.add_paragraph(f"{label}{{{{ v{number} }}}}")
    paths = folder / "review.docx", folder / "peer.docx", folder / "peer.json"
    ours.save(paths[0])
    theirs.save(paths[1])
    paths[2].write_text(json.dumps([(kind, sql) for kind, _, sql in placeholders]))
    return paths
