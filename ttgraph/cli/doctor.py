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
    from ttgraph.graph import Parts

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
    from ttgraph.graph import Parts
    from ttgraph.settings import Settings

    settings = Settings(**options.settings_given(data, semantics, model, home, config))
    with closing(Parts.unchecked(settings)) as parts:
        checks: dict[str, Callable[[], Finding]] = {"home": lambda: _home(parts)}
        for name in [None] * bool(settings.data or not settings.sources) + [*settings.sources]:
            checks[f"data {name or ''}".strip()] = partial(_data, parts, name)
        checks |= {check.__name__[1:]: partial(check, parts) for check in _OTHERS}
        verdicts = [_show(name, check) for name, check in checks.items()]
    raise typer.Exit(1 if "FAIL" in verdicts else 0)


def _show(name: str, check: Callable[[], Finding]) -> str:
    try:
        verdict, text = check()
    except TTGraphError as error:
        verdict, text = "FAIL", str(error)
    print(f"{verdict:<5} {name:<9} {printable(text)}", flush=True)
    return verdict


def _home(parts: "Parts") -> Finding:
    from ttgraph.storage import writing

    with writing(parts.home):
        parts.home.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=parts.home) as file:
            file.write(b"probe")
    return "ok", str(parts.home)


def _data(parts: "Parts", name: str | None) -> Finding:
    if not parts.has_data(name):
        return "note", "None is set. Give --data, or run `ttgraph init`."
    ladder = parts.ladder(name)
    source, definitions = ladder.source, ladder.definitions
    source.run("SELECT 1")
    return "ok", (
        f"{source.label}: {len(source.catalog.tables)} tables, {len(definitions.metrics)} metrics "
        f"and {len(definitions.dimensions)} dimensions defined"
    )


def _model(parts: "Parts") -> Finding:
    if parts.model is None:
        return "note", "None. What the planner declines will be a gap; give --model to try it."
    parts.model.check()
    return "ok", parts.model.name


def _window(parts: "Parts") -> Finding:
    model = parts.model
    if model is None:
        return "note", "No model, so no prompts."
    text = f"{model.window:,} tokens, counted {'exactly' if model.exact else 'by an estimate'}"
    if model.window < SMALL_WINDOW:
        return "note", f"{text}. Raise llm.window to {SMALL_WINDOW:,} or more if the model allows."
    return "ok", text


def _embedder(parts: "Parts") -> Finding:
    from ttgraph.models import embedder_of, open_embedder

    with warnings.catch_warnings(record=True) as said:
        embedder = open_embedder(embedder_of(parts.settings))
    if embedder is None:
        return "note", str(said[-1].message) if said else "None. Text is matched by keywords only."
    size = len(embedder.embed_query("ready"))
    # This fails, with the command that mends it, if the store was built with another embedder.
    parts.memory().recall("ready")
    return "ok", f"{embedder.identity}, {size} dimensions"


def _fonts(_: "Parts") -> Finding:
    from ttgraph.charts import choose_chart, missing_font
    from ttgraph.language import Formatter
    from ttgraph.sources import Result

    sample = Result(["地区", "销售额"], [["华东", 12], ["華北", 3]])
    advice = missing_font(choose_chart("", sample, (), Formatter("zh")))
    return ("note", advice) if advice else ("ok", "Charts can show Latin and Chinese labels.")


_OTHERS = (_model, _window, _embedder, _fonts)
