"""The templates in a folder, and names for what is made from them."""

import re
from itertools import islice
from pathlib import Path

from ttgraph.documents.template import DECK_SUFFIXES, WORD_SUFFIXES

MAX_FILES_LISTED = 5000
OFFERED_SUFFIXES = (".md", ".docx", ".pptx")


def templates_in(folder: Path) -> dict[str, Path]:
    """The files that a message may name as a template: those directly in `folder`."""
    try:
        paths = list(islice(folder.iterdir(), MAX_FILES_LISTED))
    except OSError:
        return {}
    return {
        path.name: path
        for path in sorted(paths)
        if path.suffix.lower() in OFFERED_SUFFIXES
        and not path.name.lower().startswith(("readme.", "~$", "."))
        and not path.is_symlink()
    }


def default_name(template: Path, *parts: str) -> str:
    """A safe name for an output that was given none: like its template, or HTML from Markdown."""
    stem = re.sub(r"[^\w.]+", "-", "-".join([template.stem, *parts])).strip("-.")[:80]
    if template.suffix.lower() in DECK_SUFFIXES:
        return f"{stem}.pptx"
    return stem + (".docx" if template.suffix.lower() in WORD_SUFFIXES else ".html")


def definitions_beside(template: Path) -> Path:
    """Where a template keeps the definitions that were drafted for it."""
    return template.with_name(f"{template.name}.semantics.yaml")
