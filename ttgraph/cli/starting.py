"""Keeps a short command from loading code that it never calls.

Python runs a package's `__init__` before any of its modules. Some dependencies load hundreds
of modules there, though LangGraph and we want one small module of each. That was a third of the
time of a locked report. Only the command line does this: a host's process is not ours to change.
"""

import sys
import threading
from importlib.util import find_spec, module_from_spec
from typing import Any

_WANTED_IN_PART = ("langsmith.types", "langgraph_sdk", "snowballstemmer", "structlog")


def defer_packages() -> None:
    for name in _WANTED_IN_PART:
        defer(name)


def defer(name: str) -> None:
    """Run the package's `__init__` only when one of its own names is first asked for."""
    try:
        spec = None if name in sys.modules else find_spec(name)
    except ModuleNotFoundError:
        return
    if spec is None or (loader := spec.loader) is None or name in sys.modules:
        return
    package, turn, begun = module_from_spec(spec), threading.RLock(), False

    def missing(attribute: str) -> Any:
        nonlocal begun
        with turn:
            if not begun:
                begun = True
                loader.exec_module(package)
        if attribute in vars(package) or vars(package)["__getattr__"] is not missing:
            return getattr(package, attribute)
        raise AttributeError(f"module {name!r} has no attribute {attribute!r}")

    vars(package)["__getattr__"] = missing
    sys.modules[name] = package
    parent, _, own = name.rpartition(".")
    if parent:
        setattr(sys.modules[parent], own, package)
