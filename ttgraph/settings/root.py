"""The top-level settings, and where their values come from."""

import difflib
import json
import os
from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    BaseModel,
    BeforeValidator,
    Field,
    ValidationError,
    ValidationInfo,
    field_validator,
)
from pydantic_settings import BaseSettings, NoDecode, PydanticBaseSettingsSource, SettingsConfigDict
from pydantic_settings import SettingsError as UnreadableVariable

from ttgraph.errors import InputError
from ttgraph.places import names_in, path_of, would_change
from ttgraph.settings.batch import BatchSettings
from ttgraph.settings.charts import ChartSettings
from ttgraph.settings.context import ContextSettings
from ttgraph.settings.conversation import ConversationSettings
from ttgraph.settings.documents import DocumentSettings
from ttgraph.settings.llm import LlmSettings
from ttgraph.settings.memory import MemorySettings
from ttgraph.settings.prose import ProseSettings
from ttgraph.settings.source import SourceSettings
from ttgraph.settings.sql import SqlSettings
from ttgraph.settings.tools import ToolSettings
from ttgraph.storage import check_version, read_yaml

FORMAT_VERSION = 1
FILE_NAME = "ttgraph.yaml"


def _as_names(data: object) -> Any:
    """One name as text, and several as a list. A variable gives several as JSON."""
    if isinstance(data, str) and data.lstrip("[ ").startswith('"') and data.rstrip()[-1] == "]":
        data = json.loads(data)
    if isinstance(data, list | tuple):
        names = [_as_names(name) for name in data]
        return names if len(names) > 1 else next(iter(names), None)
    return os.fspath(data) if isinstance(data, os.PathLike) else data


class NamedSource(BaseModel, extra="forbid", frozen=True):
    """One of several sources that serve a project."""

    data: Annotated[str | list[str], BeforeValidator(_as_names)] = Field(repr=False)
    """A database URL, a data file or a folder, or a list with at most one database."""
    semantics: Path | None = None
    """Its definitions."""


class Settings(BaseSettings):
    """Everything that can be set. `config` names a settings file other than `./ttgraph.yaml`."""

    model_config = SettingsConfigDict(
        env_prefix="TTGRAPH_",
        env_nested_delimiter="__",
        env_ignore_empty=True,
        extra="forbid",
        frozen=True,
        use_attribute_docstrings=True,
    )

    version: int = FORMAT_VERSION
    """The format of the settings file."""
    config: Path | None = None
    """The settings file. Paths inside it are read from its own folder."""
    data: Annotated[str | list[str] | None, NoDecode, BeforeValidator(_as_names)] = Field(
        default=None, repr=False
    )
    """A database URL, a SQLite, DuckDB, CSV, Excel or Parquet file, or a folder of them. A list
    holds at most one database, and files that are read beside it."""
    semantics: Path | None = None
    """The definitions file."""
    sources: dict[str, NamedSource] = {}
    """Further sources, by name."""
    model: str | None = None
    """An Ollama model, `provider:name`, or `none`. Unset, a model that the local Ollama has."""
    home: Path = Path(".ttgraph")
    """The folder for memory, threads and logs."""
    threads: str | None = Field(default=None, repr=False)
    """A PostgreSQL URL for conversations. Unset, they are kept in `home`."""
    templates: Path = Path()
    """The folder whose templates a message may name."""
    locale: str | None = None
    """How numbers and dates are written, such as `de_DE`. Unset, it follows the text's language."""
    currency: str | None = None
    """The ISO code of amounts of money, such as `USD`. Unset, amounts carry no sign."""
    fiscal_year_start: int = Field(default=1, ge=1, le=12)
    """The first month of the fiscal year."""
    time_zone: str | None = None
    """Decides the day of a timestamp that has a zone, such as `Asia/Shanghai`. Unset, it is the
    date as written where the data keep the offset, and else the day in UTC."""

    llm: LlmSettings = Field(default_factory=LlmSettings)
    context: ContextSettings = Field(default_factory=ContextSettings)
    source: SourceSettings = Field(default_factory=SourceSettings)
    sql: SqlSettings = Field(default_factory=SqlSettings)
    memory: MemorySettings = Field(default_factory=MemorySettings)
    conversation: ConversationSettings = Field(default_factory=ConversationSettings)
    documents: DocumentSettings = Field(default_factory=DocumentSettings)
    charts: ChartSettings = Field(default_factory=ChartSettings)
    prose: ProseSettings = Field(default_factory=ProseSettings)
    tools: ToolSettings = Field(default_factory=ToolSettings)
    batch: BatchSettings = Field(default_factory=BatchSettings)

    def __init__(self, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            raise _explained(error) from None
        except UnreadableVariable as error:
            raise InputError(
                f"A TTGRAPH_* variable cannot be read: {error}.",
                "Give a list or a group as JSON, or set one value as TTGRAPH_GROUP__NAME.",
            ) from None

    def check_output(self, out: Path) -> None:
        """Raise InputError if writing `out` would replace the data, or add a table to them."""
        named = (source.data for source in self.sources.values())
        if any(would_change(data, out) for data in (self.data, *named)):
            raise InputError(f"The output {out} would change the data.", "Put it elsewhere.")

    @field_validator("time_zone")
    @classmethod
    def _known_zone(cls, name: str | None) -> str | None:
        if name is None:
            return None
        import pytz

        # Offsets are not taken: the engines disagree about their sign.
        try:
            return str(pytz.timezone(name.strip()))
        except pytz.UnknownTimeZoneError:
            close = difflib.get_close_matches(name, pytz.common_timezones, 1, 0.7)
            raise ValueError(
                f"{name!r} is not a time zone, such as {close[0] if close else 'Asia/Shanghai'}"
            ) from None

    @field_validator("source")
    @classmethod
    def _in_the_zone(cls, source: SourceSettings, info: ValidationInfo) -> SourceSettings:
        return source.in_zone(info.data.get("time_zone"))

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return init_settings, env_settings, _SettingsFile(settings_cls)


class _SettingsFile(PydanticBaseSettingsSource):
    def get_field_value(self, field: Any, field_name: str) -> tuple[Any, str, bool]:
        return None, field_name, False

    def __call__(self) -> dict[str, Any]:
        named = self.current_state.get("config")
        path = Path(named or FILE_NAME)
        if not named and not path.is_file():
            return {}
        values = {str(k): v for k, v in read_yaml(path, "settings file").items()}
        check_version(path, values.get("version", FORMAT_VERSION), FORMAT_VERSION)
        if values.get("model", "") is None:
            values["model"] = "none"
        values = {name: value for name, value in values.items() if value is not None}
        values.setdefault("templates", ".")
        values.setdefault("home", ".ttgraph")
        sources = values.get("sources")
        for group in (values, *(sources.values() if isinstance(sources, dict) else ())):
            for name in ("data", "semantics", "home", "templates"):
                if isinstance(group, dict) and name in group:
                    group[name] = _from_folder(path.parent, group[name])
        other, own = _places(self.current_state.get("data")), _places(values.get("data"))
        if other and own and not other & own:
            # The file's definitions describe the file's data.
            values.pop("semantics", None)
        return values


def _from_folder(folder: Path, value: object) -> object:
    if isinstance(value, list):
        return [_from_folder(folder, each) for each in value]
    is_path = isinstance(value, str) and "://" not in value
    return str(folder / Path(str(value)).expanduser()) if is_path else value


def _places(data: Any) -> set[object]:
    try:
        names = names_in(_as_names(data))
    except (TypeError, ValueError):
        return set()  # validation names the mistake
    return {path.resolve() if (path := path_of(name)) else name for name in names}


def _explained(error: ValidationError) -> InputError:
    problems = []
    for found in error.errors(include_input=False):
        name = ".".join(map(str, found["loc"]))
        if found["type"] == "extra_forbidden":
            near = difflib.get_close_matches(name, _names(Settings), n=1)
            hint = f" (did you mean {near[0]}?)" if near else ""
            problems.append(f"there is no setting {name}{hint}")
        else:
            problems.append(f"{name}: {found['msg'].removeprefix('Value error, ')}")
    return InputError(
        f"The settings are wrong: {'; '.join(problems)}.",
        f"Correct the argument, the TTGRAPH_* variable or {FILE_NAME}.",
    )


def _names(model: type[BaseModel], prefix: str = "") -> list[str]:
    names = []
    for name, field in model.model_fields.items():
        names.append(prefix + name)
        if isinstance(field.annotation, type) and issubclass(field.annotation, BaseModel):
            names += _names(field.annotation, f"{prefix}{name}.")
    return names
