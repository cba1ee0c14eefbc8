"""The words of each language, kept as data beside this file."""

from functools import cache
from pathlib import Path
from typing import Any

import yaml

_FOLDER = Path(__file__).parent / "data"


@cache
def load(name: str) -> dict[str, Any]:
    """The mapping in `data/<name>.yaml`. Every caller gets the same object: do not change it."""
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    content: dict[str, Any] = yaml.load((_FOLDER / f"{name}.yaml").read_bytes(), loader)
    return content
