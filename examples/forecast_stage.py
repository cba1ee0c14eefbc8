"""A stage of your own: `python examples/forecast_stage.py`.

`{{ forecast: revenue }}`, "forecast: units in Germany" and "please forecast revenue" all reach it.
ttgraph finds the history, so the stage holds no SQL and works for any metric.
"""

import subprocess
import sys
from pathlib import Path
from statistics import linear_regression
from tempfile import TemporaryDirectory

from ttgraph import Agent, RunError, Stage, Work

MONTHS_AHEAD = 3


def forecast(work: Work):
    """Carry the straight line through the last twelve months forward."""
    history = work.ask(f"{work.request} by month in the last 12 months")
    if history.status != "answered":
        return history  # Its cause becomes this stage's gap.
    if len(history.rows) < 12 or len(history.columns) != 2:
        raise RunError("A forecast needs one figure for each of 12 months.", "Ask for a wider one.")
    line = linear_regression(range(12), [float(value or 0) for _, value in history.rows])
    year, month = map(int, history.rows[-1][0].split("-"))
    rows = []
    for ahead in range(1, MONTHS_AHEAD + 1):
        years, index = divmod(month - 1 + ahead, 12)
        value = line.intercept + line.slope * (11 + ahead)
        rows.append([f"{year + years}-{index + 1:02}", round(value, 2)])
    return [history.columns[0], f"{history.columns[1]} (trend)"], rows


FORECAST = Stage("forecast", forecast, examples=["forecast revenue", "预测销售额"])

if __name__ == "__main__":
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        subprocess.run(
            [sys.executable, "-m", "ttgraph", "init", folder], capture_output=True, check=True
        )
        with Agent(config=Path(folder, "ttgraph.yaml"), model=None, stages=[FORECAST]) as agent:
            answer = agent.ask("please forecast units", as_of="2025-07-01")
            print(answer.text, answer.trace.explain(), sep="\n\n")
