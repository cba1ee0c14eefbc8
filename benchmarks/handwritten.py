"""The peer: a report written by hand with sqlite3, docxtpl and matplotlib.

python benchmarks/handwritten.py DATABASE TEMPLATE QUERIES.json START END OUT
"""

import io
import json
import sqlite3
import sys
from pathlib import Path

from docx.shared import Cm
from docxtpl import DocxTemplate, InlineImage
from matplotlib.figure import Figure


def picture(rows, kind):
    figure = Figure(figsize=(6, 3))
    axes = figure.subplots()
    labels, values = [str(row[0]) for row in rows], [row[1] for row in rows]
    if kind == "pie" and rows:
        axes.pie(values, labels=labels)
    else:
        (axes.plot if kind == "line" else axes.bar)(labels, values)
    image = io.BytesIO()
    figure.savefig(image, format="png")
    return image


def make_report(database, template, queries, params, out):
    document, values = DocxTemplate(template), {}
    for number, (kind, sql) in enumerate(queries):
        rows = database.execute(sql, params).fetchall()
        if kind == "value":
            values[f"v{number}"] = rows[0][0] if rows else None
        elif kind == "table":
            values[f"v{number}"] = rows
        else:
            values[f"v{number}"] = InlineImage(document, picture(rows, kind), width=Cm(15))
    document.render(values, autoescape=True)
    document.save(out)


if __name__ == "__main__":
    data, template, queries, start, end, out = sys.argv[1:]
    period = {"period_start": start, "period_end": end}
    make_report(sqlite3.connect(data), template, json.loads(Path(queries).read_text()), period, out)
