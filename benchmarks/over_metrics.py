"""The Superstore and subscriptions cases, each stated with definitions and SQL over `metrics`.

python benchmarks/over_metrics.py ../shared/data
"""

import json
import sys
import tempfile
from pathlib import Path

import yaml
from scoring import is_right

from ttgraph import Agent

CASES = Path(__file__).parent / "cases" / "over_metrics"
DATA = {"superstore": "data", "subscriptions": "subscriptions.csv"}


def score(folder, home):
    stated = yaml.safe_load((CASES / f"{folder.name}.yaml").read_text(encoding="utf-8"))
    cases = [json.loads(line) for line in (folder / "cases.jsonl").read_text("utf-8").splitlines()]
    definitions, template = home / "semantics.yaml", home / "cases.md"
    definitions.write_text(yaml.safe_dump(stated["definitions"]), encoding="utf-8")
    queries = (stated["queries"][case["question"]] for case in cases)
    template.write_text("\n\n".join(f"{{{{ {query} }}}}" for query in queries), encoding="utf-8")
    [period] = {case["period"] for case in cases}
    with Agent(folder / DATA[folder.name], definitions, model=None, home=home) as agent:
        found = agent.report(template, home / "out.md", period=period).placeholders
    right = 0
    for case, each in zip(cases, found, strict=True):
        if each.status == "answered" and is_right(each.rows, case["rows"]):
            right += 1
        else:
            print(" ", case["question"], each.error or each.rows[:4], case["rows"][0][:4])
    print(f"{folder.name}: {right} of {len(cases)} right")


if __name__ == "__main__":
    for name in DATA:
        with tempfile.TemporaryDirectory() as home:
            score(Path(sys.argv[1]) / name, Path(home))
