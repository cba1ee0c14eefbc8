"""What a tool, a call and a result are, wherever the tool comes from."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from pydantic_core import to_jsonable_python

from ttgraph.errors import RunError

Data = dict[str, Any]


@dataclass(frozen=True)
class Listing:
    """A tool as its provider describes it."""

    name: str
    description: str
    parameters: Data
    """A JSON Schema."""
    read_only: bool | None = None
    """None if the provider does not say."""


@dataclass(frozen=True)
class Tool:
    """A tool as the loop sees it."""

    name: str
    """Unique in the toolbox."""
    description: str
    parameters: Data
    """A JSON Schema of an object, with no references."""
    changes: bool
    """Whether a call may change something, so that it must never be made twice."""
    needs_approval: bool
    provider: str
    """The server's or the gateway's name, or "" for a LangChain tool."""
    own_name: str
    """What its provider calls it."""

    @property
    def properties(self) -> dict[str, Data]:
        """Each argument's schema."""
        found = self.parameters["properties"]
        return {name: schema if isinstance(schema, dict) else {} for name, schema in found.items()}

    @property
    def required(self) -> list[str]:
        return list(self.parameters.get("required") or ())


@dataclass(frozen=True)
class Origin:
    """Where an argument's value came from."""

    kind: str
    """`request`, `conversation`, `memory`, `call` or `result` (of `tool`), or `model`."""
    tool: str | None = None


@dataclass(frozen=True)
class Result:
    """What a call gave."""

    text: str
    """The tool's output, or the cause of its failure."""
    ok: bool = True
    tries: int = 0
    """How often the tool was tried for this result."""
    seconds: float = 0.0


@dataclass(frozen=True)
class Call:
    """One use of a tool, from the model's proposal to its result."""

    id: str
    name: str
    args: Data
    provider: str = ""
    origins: dict[str, Origin] = field(default_factory=dict)
    lacks: dict[str, tuple[Any, ...]] = field(default_factory=dict)
    """The arguments that the user must give, each with its candidates."""
    approved: bool = False
    result: Result | None = None
    thought: Data = field(default_factory=dict)
    """On a round's first call, the model's reasoning, which goes back to it with the results."""


@dataclass(frozen=True)
class Caller:
    """On whose behalf a call is made."""

    trace_id: str
    conversation: str = ""
    user: str = ""
    state: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)
    """The graph's state, for a tool that asks for it."""


class ToolFailed(RunError):
    """The tool answered with an error, as it would again."""


class NoAnswer(ToolFailed):
    """The call may have reached the tool, and no answer came."""


class Unreachable(NoAnswer):
    """The call never left."""


class Provider(Protocol):
    """A source of tools. Its methods raise ToolFailed and nothing else."""

    def list(self) -> Sequence[Listing]: ...

    def call(self, tool: Tool, call: Call, caller: Caller, timeout: float) -> str: ...

    def close(self) -> None: ...


def as_text(value: object) -> str:
    """A tool's output as a model reads it."""
    if not isinstance(value, str):
        data = to_jsonable_python(value, bytes_mode="base64", inf_nan_mode="strings", fallback=str)
        value = json.dumps(data, ensure_ascii=False)
    return value.encode(errors="replace").decode()


def timed_out(seconds: float) -> NoAnswer:
    return NoAnswer(f"No answer came in {seconds:g} seconds.")
