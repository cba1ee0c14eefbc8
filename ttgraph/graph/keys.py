"""The keys that the graph shares with a host. Nothing else of its state can clash with theirs."""

from dataclasses import dataclass
from typing import Any, NotRequired, get_type_hints

from pydantic.json_schema import SkipJsonSchema
from typing_extensions import TypedDict

from ttgraph.errors import InputError
from ttgraph.graph.results import answer_of, public_data, report_of
from ttgraph.nodes import Input, Services, State


@dataclass(frozen=True)
class Keys:
    turn: str = "turn"
    result: str | None = None
    """Where the whole result goes, as JSON data."""

    def __post_init__(self) -> None:
        taken = set(State.__annotations__)
        if self.turn in taken - {"turn"}:
            raise InputError(f"The graph uses the key {self.turn!r}.", "Choose another turn_key.")
        if self.result in taken | {self.turn}:
            raise InputError(
                f"The graph uses the key {self.result!r}.", "Choose another result_key."
            )

    @property
    def input_schema(self) -> Any:
        # A host's count comes in with its state. A person at Studio's form has none to give.
        count = NotRequired[SkipJsonSchema[int]]
        return _schema("Input", _keys_of(Input) | {self.turn: count})

    @property
    def state_schema(self) -> Any:
        return _schema("Start", _keys_of(State) | {self.turn: int})

    @property
    def output_schema(self) -> Any:
        keys = {"messages": _keys_of(State)["messages"], self.turn: int}
        return _schema("Output", keys | ({self.result: dict[str, Any]} if self.result else {}))

    def counted(self, state: dict[str, Any]) -> dict[str, Any]:
        """`state`, with the turn that the host has counted up to."""
        counts = (state.get(key) for key in ("turn", self.turn))
        return state | {"turn": max((n for n in counts if type(n) is int), default=0)}

    def outputs(self, state: State, services: Services) -> dict[str, Any]:
        found: dict[str, Any] = {self.turn: state["turn"]}
        if self.result:
            is_report = state["run"]["intent"] == "report"
            whole = report_of(state) if is_report else answer_of(state, services)
            found[self.result] = public_data(whole)
        return found


def _keys_of(schema: type) -> dict[str, Any]:
    return get_type_hints(schema, include_extras=True)


def _schema(name: str, keys: dict[str, Any]) -> Any:
    return TypedDict(name, keys)  # type: ignore[operator]
