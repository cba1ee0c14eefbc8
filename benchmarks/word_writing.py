"""Writing many Word reports in one process, beside a docxtpl loop.

    python benchmarks/word_writing.py [--reports 1000]

Each report has 30 placeholders: 25 values, 2 tables and 3 charts, with other numbers each time. No
query runs, so this times the document alone. The peer is timed on a 25th as many, once drawing
its charts with matplotlib, as it must, and once with pictures that were drawn before the loop.
"""

import argparse
import io
import random
import resource
import statistics
import tempfile
import time
from datetime import date
from pathlib import Path

import docx
from docx.shared import Inches
from docxtpl import DocxTemplate, InlineImage
from matplotlib.figure import Figure

from ttgraph.charts.choose import choose_chart
from ttgraph.charts.fields import infer_fields
from ttgraph.documents.fill import Filled, write_report
from ttgraph.documents.template import load_template
from ttgraph.language.formats import Formatter
from ttgraph.plans.query import Occasion, Query
from ttgraph.settings.documents import DocumentSettings
from ttgraph.sources.result import Result

VALUES, TABLES, CHARTS = range(25), range(2), range(3)
PEER_EVERY = 25


def make_templates(folder):
    ours, theirs = docx.Document(), docx.Document()
    for n in VALUES:
        ours.add_paragraph(f"Figure {n} was {{{{ value: v{n} }}}} in the month.")
        theirs.add_paragraph(f"Figure {n} was {{{{ v{n} }}}} in the month.")
    for n in TABLES:
        ours.add_paragraph(f"{{{{ table: t{n} }}}}")
        rows = [
            ("Shop", "Revenue"),
            (f"{{%tr for row in t{n} %}}", ""),
            ("{{ row[0] }}", "{{ row[1] }}"),
            ("{%tr endfor %}", ""),
        ]
        for row, texts in zip(theirs.add_table(len(rows), 2).rows, rows, strict=True):
            row.cells[0].text, row.cells[1].text = texts
    for n in CHARTS:
        ours.add_paragraph(f"{{{{ chart: c{n} }}}}")
        theirs.add_paragraph(f"{{{{ c{n} }}}}")
    ours.save(folder / "ours.docx")
    theirs.save(folder / "theirs.docx")


def make_data(chance):
    data = {f"v{n}": [[chance.uniform(0, 1e5)]] for n in VALUES}
    for name in [f"t{n}" for n in TABLES] + [f"c{n}" for n in CHARTS]:
        data[name] = [[f"Shop {n}", chance.uniform(0, 1e5)] for n in range(10)]
    return data


def ours(folder, number, data):
    settings, formatter = DocumentSettings(), Formatter("en", "USD")
    template = load_template(folder / "ours.docx", settings)
    occasion, filled = Occasion(date(2025, 1, 1), params={"shop": number}, each=("shop",)), {}
    for request in template.resolve(occasion):
        rows = data[request.text]
        result = Result(["shop", "revenue"][-len(rows[0]) :], rows)
        fields, chart = infer_fields(result), None
        if request.kind == "chart":
            chart = choose_chart("revenue by shop", result, fields, formatter)
        query = Query(f"SELECT * FROM {request.text}", "locked")
        filled[request.key] = Filled(
            request.key, "filled", query, {}, "", result, fields, "", chart
        )
    write_report(template, filled, occasion, [folder / f"{number}.docx"], formatter, settings)


def draw(rows):
    figure, picture = Figure(figsize=(6.3, 3.4)), io.BytesIO()
    figure.subplots().bar(*zip(*rows, strict=True))
    figure.savefig(picture, format="png")
    return picture.getvalue()


def peer(folder, data, pictures=None):
    template = DocxTemplate(folder / "theirs.docx")
    context = {f"v{n}": f"${data[f'v{n}'][0][0]:,.2f}" for n in VALUES}
    context |= {f"t{n}": [(a, f"${b:,.2f}") for a, b in data[f"t{n}"]] for n in TABLES}
    for n in CHARTS:
        picture = pictures[n] if pictures else draw(data[f"c{n}"])
        context[f"c{n}"] = InlineImage(template, io.BytesIO(picture), Inches(6))
    template.render(context, autoescape=True)
    template.save(folder / "peer.docx")


def cpu_seconds(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reports", type=int, default=1000)
    count, chance = parser.parse_args().reports, random.Random(0)
    times, peaks = {"ttgraph": [], "docxtpl, drawing": [], "docxtpl, ready pictures": []}, []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        make_templates(folder)
        # The peer runs afterwards, so that its memory is not counted as ours.
        for number in range(count):
            times["ttgraph"].append(cpu_seconds(ours, folder, number, make_data(chance)))
            peaks.append(peak_megabytes())
        pictures = [draw(make_data(chance)["c0"]) for _ in CHARTS]
        for _ in range(0, count, PEER_EVERY):
            data = make_data(chance)
            times["docxtpl, drawing"].append(cpu_seconds(peer, folder, data))
            times["docxtpl, ready pictures"].append(cpu_seconds(peer, folder, data, pictures))
    for label, seconds in times.items():
        mean = statistics.mean(seconds) * 1000
        print(f"{label}: {mean:.1f} ms of CPU a report, over {len(seconds)}")
    print(f"peak memory: {peaks[count // 10]:.0f} MB after a tenth, {peaks[-1]:.0f} MB at the end")


if __name__ == "__main__":
    main()
