"""Parts of the graph as nodes of a host's own, on any state that has `messages`."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

from langchain_core.messages import BaseMessage, RemoveMessage, SystemMessage
from langgraph.graph.message import REMOVE_ALL_MESSAGES

from ttgraph.errors import InputError
from ttgraph.graph.arguments import Model, Place, Tools, open_services
from ttgraph.graph.build import wire
from ttgraph.graph.descent import Graph
from ttgraph.graph.keys import Keys
from ttgraph.nodes import (
    METADATA_KEY,
    Outcome,
    Stage,
    Unset,
    built_in,
    carried_by,
    history,
    new_run,
    recall,
    routed_by_words,
    store_turn,
)
from ttgraph.places import Places
from ttgraph.settings import Settings

HostState = Mapping[str, Any]

_NOTES_KEY = "ttgraph_found"
_MEMORIES_ID = "ttgraph-memories"


class Nodes:
    """Ready nodes. The arguments are `build_graph`'s.

    What they find rides in the metadata of the user's message, so a plain `MessagesState` will do.
    A state that has `intent`, `conversation_state` or `memories` gets them as keys too.
    """

    def __init__(
        self,
        data: Places | None = None,
        semantics: Place | None = None,
        model: Model = Unset.UNSET,
        home: Place | None = None,
        *,
        tools: Tools = (),
        stages: Sequence[Stage] = (),
        settings: Settings | None = None,
        turn_key: str = "turn",
        **more: Any,
    ) -> None:
        self._keys = Keys(turn_key)
        self._services = open_services(data, semantics, model, home, tools, settings, more, stages)

    def track_intent(self, state: Any) -> dict[str, Any]:
        """Find what the newest message is for: a built-in intent, one of yours, or a stage."""
        messages = state["messages"]
        run, earlier = new_run(messages), [_notes(m).get("intent") for m in history(messages)]
        if not run.text:
            return {}
        run = routed_by_words(run, messages, [name for name in earlier if name], self._services)
        return _noting(messages, intent=run.intent, intent_confidence=run.intent_confidence)

    def detect_state(self, state: Any) -> dict[str, Any]:
        """Find whether the newest message starts, continues or changes the subject."""
        messages = state["messages"]
        if not (text := new_run(messages).text):
            return {}
        found = self._services.detector.detect(text, history(messages))
        return _noting(messages, conversation_state=found.state, budget=found.budget)

    def inject_memory(self, state: Any) -> dict[str, Any]:
        """Put the user's facts and the memories that bear on the message in a system message."""
        messages = [message for message in state["messages"] if message.id != _MEMORIES_ID]
        run, budget = new_run(messages), self.found(state).get("budget")
        said = [message.text for message in history(messages) if message.type == "human"]
        text = recall([run.text], run, self._services, budget, said).text if run.text else ""
        if not text and len(messages) == len(state["messages"]):
            return {"memories": ""}
        # Some providers take a system message only before all the others.
        at = next((n for n, message in enumerate(messages) if message.type != "system"), 0)
        messages[at:at] = [SystemMessage(text, id=_MEMORIES_ID)] if text else []
        return {"messages": [RemoveMessage(REMOVE_ALL_MESSAGES), *messages], "memories": text}

    def remember(self, state: Any) -> dict[str, Any]:
        """Store the newest message and your reply. ttgraph's own replies are stored already."""
        run, reply = new_run(state["messages"]), state["messages"][-1]
        if run.text and reply.type == "ai" and METADATA_KEY not in reply.response_metadata:
            store_turn(run, Outcome("answered", reply.text), self._services)
        return {}

    def stage(self, name: str) -> Graph:
        """A node that gives the newest message to one stage, whatever it says, and replies."""
        names = [*self._services.stages, *built_in(self._services)]
        if name not in names:
            raise InputError(f"There is no stage {name!r}.", "Give it in `stages`.")
        return wire(self._services, keys=self._keys, only_stage=name)

    def pipeline(self) -> Graph:
        """The whole graph as one node, which shares these nodes' sources, memory and counter."""
        return wire(self._services, keys=self._keys)

    def found(self, state: HostState) -> dict[str, Any]:
        """`turn`, and what is known of the newest message: `intent` and `conversation_state`."""
        messages = state["messages"]
        newest = next((m for m in reversed(messages) if m.type == "human"), None)
        turn = max(self._keys.counted(dict(state))["turn"], carried_by(messages).turn)
        return {"turn": turn, **(_notes(newest) if newest else {})}

    def close(self) -> None:
        self._services.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _notes(message: BaseMessage) -> dict[str, Any]:
    return dict(message.response_metadata.get(_NOTES_KEY, {}))


def _noting(messages: Sequence[BaseMessage], **found: Any) -> dict[str, Any]:
    """The update that notes `found` on the newest user message, which keeps its id and place."""
    newest = next(message for message in reversed(messages) if message.type == "human")
    metadata = newest.response_metadata | {_NOTES_KEY: _notes(newest) | found}
    keys = {key: value for key, value in found.items() if key in ("intent", "conversation_state")}
    return {"messages": [newest.model_copy(update={"response_metadata": metadata})], **keys}
