"""A short command loads only what it calls."""

import subprocess
import sys

import pytest

from tests.helpers import write
from ttgraph.cli.starting import defer

LOADED = """
import atexit, sys
from ttgraph.cli import main
atexit.register(lambda: print(*sys.modules))
main()
"""


def test_a_locked_report_leaves_the_large_packages_unloaded(store):
    write("t.md", "{{ SELECT 1 AS one }}")
    command = [sys.executable, "-c", LOADED, "report", "t.md", "--data", "store.sqlite"]
    command += ["--model", "none"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    unused = {"langsmith.types.run", "langgraph_sdk.client", "rich.console", "duckdb", "numpy"}
    unused |= {"ttgraph.tools.toolbox", "ttgraph.reading.planner"}
    assert "ttgraph.graph.agent" in done.stdout.split()
    assert unused & set(done.stdout.split()) == set()


def test_a_deferred_package_is_whole_once_a_name_is_asked_for(tmp_path, monkeypatch):
    (tmp_path / "heavy").mkdir()
    write(tmp_path / "heavy" / "__init__.py", "from heavy import large\nname = large.name")
    write(tmp_path / "heavy" / "large.py", "name = 'whole'")
    write(tmp_path / "heavy" / "small.py", "")
    monkeypatch.syspath_prepend(tmp_path)
    defer("heavy")
    defer("absent.package")
    import heavy.small

    assert "heavy.large" not in sys.modules
    assert heavy.name == "whole"
    with pytest.raises(AttributeError):
        _ = heavy.other
