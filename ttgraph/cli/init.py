"""`ttgraph init`."""

import os
import shlex
from pathlib import Path
from typing import Annotated

import typer

from ttgraph.cli import options
from ttgraph.cli.display import note


def init(
    folder: Annotated[Path, typer.Argument(help="Where to write the project.")] = Path(),
    data: options.Data = None,
) -> None:
    """Write the example project or, with --data, draft definitions and a template for your own."""
    from ttgraph.example import write_example, write_new_files

    written = write_new_files(folder, _draft(data, folder)) if data else write_example(folder)
    print("\n".join(map(str, written)))
    template = shlex.quote(str(folder / ("report.md" if data else "monthly.md")))
    period = "" if data else " --period 2025-06"
    note(f"Next: ttgraph report {template}{period} -o report.html")


def _draft(data: list[str], folder: Path) -> dict[str, bytes]:
    from contextlib import closing
    from tempfile import TemporaryDirectory

    import yaml

    from ttgraph.logs import redact
    from ttgraph.queries import draft_project
    from ttgraph.settings import FILE_NAME, FORMAT_VERSION, Settings
    from ttgraph.sources import open_source

    with (
        TemporaryDirectory() as cache,
        closing(open_source(data, Settings().source, Path(cache))) as source,
    ):
        definitions, template = draft_project(source)
    if doubts := sum(
        line.lstrip().startswith("# ") for line in definitions.partition("version:")[2].splitlines()
    ):
        note(f"semantics.yaml is a draft. Comments in it mark what to check: {doubts} in all.")
    settings: dict[str, object] = {"version": FORMAT_VERSION, "semantics": "semantics.yaml"}
    if any(redact(name) != name for name in data):
        how = ", as a JSON list with the files" if len(data) > 1 else ""
        note(f"The URL holds a password, so it was not saved. Put it in TTGRAPH_DATA{how}.")
    else:
        names = [n if "://" in n else os.path.relpath(Path(n).expanduser(), folder) for n in data]
        settings["data"] = names if len(names) > 1 else names[0]
    return {
        "semantics.yaml": definitions.encode(),
        "report.md": template.encode(),
        FILE_NAME: yaml.safe_dump(settings, allow_unicode=True, sort_keys=False).encode(),
    }
