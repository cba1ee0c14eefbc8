"""The package as users get it: away from the checkout, with no extras."""

import os
import subprocess
from pathlib import Path

import pytest

from tests.helpers import REPOSITORY, quiet_environment

pytestmark = [
    pytest.mark.skipif(not os.environ.get("TEST_INSTALL"), reason="needs uv: set TEST_INSTALL"),
    pytest.mark.timeout(900),
]


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True, env=quiet_environment())
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_copy_makes_the_example_report(origin, tmp_path):
    package = f"git+{REPOSITORY.as_uri()}"
    if origin == "wheel":
        run("uv", "build", "--wheel", "--out-dir", tmp_path, REPOSITORY)
        [package] = tmp_path.glob("*.whl")
    run("uv", "venv", "env")
    constraints = REPOSITORY / "constraints.txt"
    run("uv", "pip", "install", "--python", "env", "--constraints", constraints, package)
    run("env/bin/ttgraph", "init", "demo")
    outs = [f"--out=june.{suffix}" for suffix in ("html", "docx", "pdf", "xlsx")]
    run("env/bin/ttgraph", "report", "demo/monthly.md", "--period", "2025-06", *outs)
    assert Path("june.pdf").read_bytes().startswith(b"%PDF")
