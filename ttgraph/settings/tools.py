"""Settings: tools, their servers and the tool loop."""

from pathlib import Path
from typing import Any, Self

from pydantic import Field, SecretStr, field_validator, model_validator

from ttgraph.settings.section import Section


class _Remote(Section):
    url: str | None = Field(default=None, repr=False)
    """Its address."""
    headers: dict[str, SecretStr] = Field(default={})
    """Sent with each request. `${NAME}` is read from the environment."""

    @field_validator("url")
    @classmethod
    def _is_http(cls, url: str | None) -> str | None:
        if url is not None and not url.startswith(("http://", "https://", "${")):
            raise ValueError("it must start with http:// or https://")
        return url


class McpServer(_Remote):
    """An MCP server: a `command` that speaks on stdio, or a streamable HTTP `url`."""

    command: str | None = None
    """The program to start."""
    args: list[str] = Field(default=[], repr=False)
    """Its arguments."""
    env: dict[str, SecretStr] = Field(default={})
    """Its variables, beside `PATH`, `HOME` and a few more. It inherits no others."""
    cwd: Path = Path()
    """Its working folder, from the settings file's."""

    @field_validator("args", "env", mode="before")
    @classmethod
    def _as_text(cls, given: object) -> object:
        # YAML reads `PORT: 8080` as a number.
        if isinstance(given, dict):
            return {k: v if isinstance(v, SecretStr) else str(v) for k, v in given.items()}
        return [str(each) for each in given] if isinstance(given, list | tuple) else given

    @model_validator(mode="after")
    def _has_one_transport(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("give either a command or a url")
        return self


class GatewayTool(Section):
    """One tool behind a gateway."""

    description: str
    """What it does."""
    parameters: dict[str, Any] = Field(default={})
    """The JSON Schema of its arguments."""
    read_only: bool | None = None
    """Whether it changes nothing. Unset, its name decides."""


class Gateway(_Remote):
    """An HTTP service that takes `POST /invoke`."""

    url: str = Field(repr=False)
    """Its address, with or without `/invoke`."""
    tools: dict[str, GatewayTool] = Field(min_length=1)
    """What it offers, by name."""


class ToolSettings(Section):
    """Tools, their servers and the tool loop."""

    servers: dict[str, McpServer] = Field(default={})
    """MCP servers by name, each with `command`, `args`, `env` and `cwd`, or `url` and `headers`."""
    gateways: dict[str, Gateway] = Field(default={})
    """HTTP gateways by name, each with `url`, `headers` and `tools`."""
    changes: list[str] = Field(default=[])
    """Tools that change things, whatever they say of themselves. `*` matches any text."""
    read_only: list[str] = Field(default=[])
    """Tools that change nothing, so that they need no approval and may be retried."""
    allow: list[str] = Field(default=[])
    """Tools that may change things without approval."""
    timeout: float = Field(default=60.0, gt=0, le=86_400)
    """The seconds that one call may take."""
    connect_timeout: float = Field(default=30.0, gt=0, le=3600)
    """The seconds that an MCP server may take to start and list its tools."""
    retries: int = Field(default=2, ge=0, le=10)
    """Further tries of a read-only call after a timeout or a lost connection."""
    backoff: float = Field(default=0.5, ge=0, le=60)
    """The seconds before the first retry. They double each time."""
    breaker_failures: int = Field(default=3, ge=1)
    """The calls in a row that may go unanswered before a server or tool is rested."""
    breaker_seconds: float = Field(default=30.0, ge=0)
    """How long it rests."""
    in_prompt: int = Field(default=8, ge=1)
    """The most tools in one prompt."""
    max_rounds: int = Field(default=20, ge=1)
    """The rounds of calls for one request."""
    max_repeats: int = Field(default=3, ge=1)
    """How often one request may make the same call and get the same result."""
    max_result_characters: int = Field(default=200_000, ge=100)
    """A longer result is cut, and says so."""

    @model_validator(mode="after")
    def _has_distinct_names(self) -> Self:
        names = ["", *self.servers, *self.gateways]
        if len(set(names)) < len(names):
            raise ValueError("each server and gateway needs a name of its own")
        return self
