"""Decide whether the message starts a conversation, goes on with it, or changes the subject."""

from ttgraph.context import Frame
from ttgraph.nodes.messages import history
from ttgraph.nodes.scopes import open_scope, prompts_of
from ttgraph.nodes.services import Services
from ttgraph.nodes.state import Run, State, plain, typed


def detect_state(state: State, services: Services) -> State:
    run = typed(Run, state["run"])
    if run.intent == "report" or run.above:
        return {}
    earlier = history(state["messages"])
    if not (earlier and services.settings.conversation.ask_model and services.model):
        return {"detection": plain(services.detector.detect(run.text, earlier))}
    scope = open_scope(Frame("detect_state", "detect_state", state["turn"], 1), state, services)
    detection = services.detector.detect(run.text, earlier, scope)
    return {"detection": plain(detection), "prompts": prompts_of(scope)}
