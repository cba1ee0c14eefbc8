"""Queries and time of a locked report with nested sections, as its rows grow.

Each of the example shop's top customers gets two figures, and a section of their top two products
with two more. Queries are all that reach the database, the checks of the data among them.
"""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from ttgraph import Agent
from ttgraph.example import write_example
from ttgraph.sources import Source

TEMPLATE = """{{ each: top COUNT customers by revenue }}
## {{ .customer }}

They spent {{ revenue }} in {{ number of orders }} orders.

{{ each: top 2 products by revenue }}
- {{ .product }}: {{ units }} units, {{ share of revenue }}%
{{ end }}
{{ end }}
"""


def measured(agent, template):
    out = template.with_suffix(".html")
    agent.report(template, out, "2024")
    with patch.object(Source, "run", autospec=True, side_effect=Source.run) as run:
        start = time.perf_counter()
        report = agent.report(template, out, "2024", locked=True)
        seconds = time.perf_counter() - start
    assert report.status == "answered", report.text
    return len(report.placeholders[-1].rows), run.call_count, seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[3, 30, 300])
    with TemporaryDirectory() as folder:
        write_example(Path(folder))
        with Agent(config=Path(folder, "ttgraph.yaml"), model=None) as agent:
            for size in parser.parse_args().sizes:
                template = Path(folder, f"top-{size}.md")
                template.write_text(TEMPLATE.replace("COUNT", str(size)))
                rows, queries, seconds = measured(agent, template)
                print(f"{size} customers, {rows} inner rows: {queries} queries, {seconds:.2f} s")


if __name__ == "__main__":
    main()
