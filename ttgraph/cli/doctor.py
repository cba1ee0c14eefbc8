"""`ttgraph doctor`."""

import tempfile
import warnings
from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING

import typer

from ttgraph.cli import options
from ttgraph.cli.display import printable
from ttgraph.errors import TTGraphError

if TYPE_CHECKING:
    from ttgraph.nodes import Services

# Less than this leaves too little room for a schema beside the question and the reply.
SMALL_WINDOW = 2048

Finding = tuple[str, str]


def doctor(
    data: options.Data = None,
    semantics: options.Semantics = None,
    model: options.Model = None,
    home: options.Home = None,
    config: options.Config = None,
) -> None:
    """Check the data, model, window, embedder and fonts. Exits with 1 if something is broken."""
    from ttgraph.nodes import Services
    from ttgraph.settings import Settings

    settings = Settings(**options.settings_given(data, semantics, model, home, config))
    with closing(Services(settings)) as services:
        checks: dict[str, Callable[[], Finding]] = {"home": lambda: _home(services)}
        for name in [None] * bool(settings.data or not settings.sources) + [*settings.sources]:
            checks[f"data {name or ''}".strip()] = partial(_data, services, name)
        checks |= {check.__name__[1:]: partial(check, services) for check in _OTHERS}
        verdicts = [_show(name, check) for name, check in checks.items()]
    raise typer.Exit(1 if "FAIL" in verdicts else 0)


def _show(name: str, check: Callable[[], Finding]) -> str:
    try:
        verdict, text = check()
    except TTGraphError as error:
        verdict, text = "FAIL", str(error)
    print(f"{verdict:<5} {name:<9} {printable(text)}", flush=True)
    return verdict


def _home(services: "Services") -> Finding:
    from ttgraph.storage import writing

    with writing(services.home):
        services.home.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=services.home) as file:
            file.write(b"probe")
    return "ok", str(services.home)


def _data(services: "Services", name: str | None) -> Finding:
    if not services.has_data(name):
        return "note", "None is set. Give --data, or run `ttgraph init`."
    ladder = services.ladder(name, {})
    source, definitions = ladder.source, ladder.definitions
    source.run("SELECT 1")
    return "ok", (
        f"{source.label}: {len(source.catalog.tables)} tables, {len(definitions.metrics)} metrics "
        f"and {len(definitions.dimensions)} dimensions defined"
    )


def _model(services: "Services") -> Finding:
    if services.model is None:
        return "note", "None. What the planner declines will be a gap; give --model to try it."
    services.model.check()
    return "ok", services.model.name


def _window(services: "Services") -> Finding:
    model = services.model
    if model is None:
        return "note", "No model, so no prompts."
    text = f"{model.window:,} tokens, counted {'exactly' if model.exact else 'by an estimate'}"
    if model.window < SMALL_WINDOW:
        return "note", f"{text}. Raise llm.window to {SMALL_WINDOW:,} or more if the model allows."
    return "ok", text


def _embedder(services: "Services") -> Finding:
    from ttgraph.graph import DEFAULT_USER
    from ttgraph.models import open_embedder

    with warnings.catch_warnings(record=True) as said:
        embedder = open_embedder(services.settings.memory.embedder)
    if embedder is None:
        return "note", str(said[-1].message) if said else "None. Text is matched by keywords only."
    size = len(embedder.embed_query("ready"))
    # This fails, with the command that mends it, if the store was built with another embedder.
    services.memory(DEFAULT_USER).recall("ready")
    return "ok", f"{embedder.identity}, {size} dimensions"


def _fonts(_: "Services") -> Finding:
    from ttgraph.charts import choose_chart, missing_font
    from ttgraph.language import Formatter
    from ttgraph.sources import Result

    sample = Result(["地区", "销售额"], [["华东", 12], ["華北", 3]])
    advice = missing_font(choose_chart("", sample, (), Formatter("zh")))
    return ("note", advice) if advice else ("ok", "Charts can show Latin and Chinese labels.")


_OTHERS = (_model, _window, _embedder, _fonts)
