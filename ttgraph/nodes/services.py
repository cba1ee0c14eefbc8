"""What the nodes work with. It is bound when the graph is built, and each part opens on demand."""

import json
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack, suppress
from enum import Enum
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from ttgraph.documents import definitions_beside
from ttgraph.errors import InputError
from ttgraph.language import Formatter
from ttgraph.logs import ExecutionLog, get_logger
from ttgraph.models import embedder_of
from ttgraph.nodes.stages import Stage, checked
from ttgraph.nodes.state import State
from ttgraph.queries import ApprovedQueries, Ladder, Origin
from ttgraph.semantics import Definitions, Meaning, load_definitions
from ttgraph.settings import Settings
from ttgraph.sources import Source, open_source
from ttgraph.storage import writing

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel
    from langchain_core.tools import BaseTool

    from ttgraph.conversation import Router, StateDetector
    from ttgraph.memory import Memory
    from ttgraph.models import ChatModel
    from ttgraph.tools import Relevance, Toolbox

ALIAS = "alias:"
"""What the key of a remembered name starts with."""

_log = get_logger(__name__)
_Part = TypeVar("_Part")


class Unset(Enum):
    """An argument that was left out, where None means something."""

    UNSET = "unset"


class Services:
    def __init__(
        self,
        settings: Settings,
        model: "str | BaseChatModel | Unset | None" = Unset.UNSET,
        tools: "Sequence[BaseTool]" = (),
        stages: Iterable[Stage] = (),
    ) -> None:
        self.settings = settings
        self.home = settings.home.expanduser().absolute()
        self.log = ExecutionLog(self.home)
        self.tools = tuple(tools)
        self.stages = checked(stages)
        self._model = (settings.model or model) if model is Unset.UNSET else model
        self._parts: dict[object, Any] = {}
        self._opened = ExitStack()
        self._opening = threading.RLock()
        self._ladders = lru_cache(maxsize=64)(self._ladder)

    def check(self) -> None:
        """Fail now, not in the middle of a run, if the home, formats or data are wrong."""
        if self.home.exists() and not self.home.is_dir():
            raise InputError(f"The home {self.home} is not a folder.", "Name a folder.")
        self.formatter("en")
        if self.settings.data:
            self._database(None)
        if self.tools:
            _ = self.toolbox

    @property
    def model(self) -> "ChatModel | None":
        return self.part("model", self._open_model)

    @property
    def has_looked_for_model(self) -> bool:
        return "model" in self._parts

    @property
    def router(self) -> "Router":
        from ttgraph.conversation import Router

        settings = self.settings
        return self.part(
            "router", lambda: Router(settings.conversation, embedder=embedder_of(settings))
        )

    @property
    def detector(self) -> "StateDetector":
        from ttgraph.conversation import StateDetector

        settings, log = self.settings, self.home / "logs" / "detections.jsonl"
        return self.part(
            "detector",
            lambda: StateDetector(settings.conversation, embedder=embedder_of(settings), log=log),
        )

    @property
    def has_tools(self) -> bool:
        return bool(self.tools or self.settings.tools.servers or self.settings.tools.gateways)

    @property
    def toolbox(self) -> "Toolbox":
        from ttgraph.tools import Toolbox

        folder = self.settings.config.parent if self.settings.config else Path()
        return self.part(
            "toolbox", lambda: Toolbox(self.tools, self.settings.tools, self.home, folder)
        )

    @property
    def relevance(self) -> "Relevance":
        from ttgraph.tools import Relevance

        return self.part("relevance", lambda: Relevance(embedder_of(self.settings)))

    def memory(self, user: str) -> "Memory":
        from ttgraph.memory import Memory

        folder, settings = self.home / "memory", self.settings.memory
        embedder = embedder_of(self.settings)
        return self.part("memory", lambda: Memory(folder, None, settings, embedder)).for_user(user)

    def has_data(self, source: str | None) -> bool:
        return bool(source or self.settings.data or self.settings.sources)

    def source(self, name: str | None) -> Source:
        return self._database(name)[0]

    def ladder_of(self, state: State) -> Ladder:
        run = state["run"]
        facts, within = state["memories"]["facts"], run.get("within", {})
        return self.ladder(run["source"], facts, within, _template_of(state))

    def ladder(
        self,
        source: str | None,
        facts: Mapping[str, Any],
        within: Mapping[str, Any],
        template: Path | None = None,
    ) -> Ladder:
        """The way from words to SQL on the rows `within` a source, with a user's own names.

        A source that has no definitions goes by those beside the `template`, if it has any.
        """
        aliases = [
            (key.removeprefix(ALIAS), v) for key, v in facts.items() if key.startswith(ALIAS)
        ]
        own = None
        if template and self._origin(source).definitions is None:
            path = definitions_beside(template.absolute())
            own = (path, path.read_bytes()) if path.is_file() else None
        limits = json.dumps(within) if within else ""
        return self._ladders(source, tuple(sorted(aliases)), limits, own)

    def define_in(self, state: State, meaning: Meaning) -> Path:
        return self.define(meaning, state["run"]["source"], _template_of(state))

    def define(self, meaning: Meaning, source: str | None, template: Path | None = None) -> Path:
        """Write `meaning` into a source's definitions file, and go by that file from now on.

        If the source has none, it goes into the one beside the `template`.
        """
        from ttgraph.semantics import keep_meaning

        origin, data = self._origin(source), self.source(source)
        path = origin.definitions
        if path is None and template:
            path = definitions_beside(template.absolute())
            with writing(path):
                path.touch()
        if path is None:
            raise InputError(
                "There is no definitions file to keep it in.",
                "Draft one with `ttgraph init --data`, or name yours with --semantics.",
            )
        with self._opening:
            keep_meaning(path, meaning, data.catalog, data.dialect)
            self._parts.pop(("definitions", origin.source), None)
            self._ladders.cache_clear()
        return path

    def notice_edits(self, source: str | None) -> None:
        """Read a source's definitions again if their file has changed, for a program that stays."""
        origin = self._origin(source)
        with self._opening, suppress(OSError):
            stamp = origin.definitions and origin.definitions.stat().st_mtime_ns
            if self._parts.get(("stamp", origin.source), stamp) != stamp:
                self._parts.pop(("definitions", origin.source), None)
                self._ladders.cache_clear()
            self._parts["stamp", origin.source] = stamp

    def formatter(self, language: str) -> Formatter:
        locale = self.settings.locale or language
        return self.part(("formatter", locale), lambda: Formatter(locale, self.settings.currency))

    def part(self, name: object, make: Callable[[], _Part]) -> _Part:
        """The one part of this name. If it has `close`, it is closed with the rest."""
        part: _Part
        with suppress(KeyError):
            part = self._parts[name]
            return part
        with self._opening:
            if name not in self._parts:
                self._parts[name] = made = make()
                if close := getattr(made, "close", None):
                    self._opened.callback(close)
            part = self._parts[name]
        return part

    def close(self) -> None:
        with self._opening:
            self._parts.clear()
            self._ladders.cache_clear()
            self._opened.close()

    def _open_model(self) -> "ChatModel | None":
        from ttgraph.models import find_local_model, open_model

        spec = self._model
        if spec is Unset.UNSET:
            spec = find_local_model(self.settings.llm)
            _log.info("model_chosen", model=spec or "none")
        if isinstance(spec, str) and spec.strip().lower() == "none":
            spec = None
        return open_model(spec, self.settings.llm, self.home / "cache")

    def _ladder(
        self,
        name: str | None,
        aliases: tuple[tuple[str, str], ...],
        within: str,
        own: tuple[Path, bytes] | None,
    ) -> Ladder:
        """`own` is a template's definitions file, with its content to tell versions apart."""
        (source, definitions), origin = self._database(name), self._origin(name)
        if own:
            definitions = load_definitions(own[0], source.catalog, source.dialect)
            origin = Origin(origin.source, own[0])
        if within:
            from ttgraph.semantics import LimitedSource

            source = LimitedSource(source, definitions, json.loads(within))
        approved = self.part(
            ("approved", name),
            lambda: ApprovedQueries(self.home / "sources" / name if name else self.home),
        )
        if aliases:
            definitions = definitions.with_aliases(dict(aliases))
        embedder = embedder_of(self.settings)
        return Ladder(source, definitions, self.settings.sql, approved, origin, embedder)

    def _origin(self, name: str | None) -> Origin:
        named = self.settings.sources
        if name is None and not self.settings.data and len(named) == 1:
            [name] = named
        return Origin(name, named[name].semantics if name in named else self.settings.semantics)

    def _database(self, name: str | None) -> tuple[Source, Definitions]:
        data, semantics = self.settings.data, self.settings.semantics
        named = self.settings.sources
        name = self._origin(name).source
        if name in named:
            data, semantics = named[name].data, named[name].semantics
        elif name or (named and not data):
            raise InputError(
                f"There is no source named {name!r}." if name else "No source was named.",
                f"Name one of: {', '.join(named)}." if named else "Add it to `sources`.",
            )
        if not data:
            raise InputError("No data was given.", "Give `data` (on the command line, --data).")
        source = self.part(
            ("source", name), lambda: open_source(data, self.settings.source, self.home / "cache")
        )
        return source, self.part(
            ("definitions", name),
            lambda: load_definitions(semantics, source.catalog, source.dialect),
        )


def _template_of(state: State) -> Path | None:
    template = (state.get("job") or {}).get("template")
    return Path(template) if template else None
