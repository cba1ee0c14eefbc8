"""Answer a message that needs neither the data nor a tool."""

from ttgraph.context import Component
from ttgraph.conversation import overview, welcome_to
from ttgraph.documents import escape
from ttgraph.errors import TTGraphError
from ttgraph.language import keywords, load, say
from ttgraph.nodes.inject_memory import occasion_of
from ttgraph.nodes.scopes import check_run, next_frame, open_scope, opened, shared_context
from ttgraph.nodes.services import Services
from ttgraph.nodes.standing import follow_instruction
from ttgraph.nodes.state import Run, State, ending, typed


def reply(state: State, services: Services) -> State:
    run, frame = typed(Run, state["run"]), next_frame(state, "reply")
    check_run(state, services, [frame])
    if run.intent == "remember":
        return opened(frame) | ending("answered", follow_instruction(state, run, services))
    if run.intent == "overview" and services.has_data(run.source):
        ladder = services.ladder_of(state)
        lines = overview(ladder.source.catalog, ladder.definitions, run.language)
        listed = "\n".join(f"- {escape(line, starts_line=True)}" for line in lines)
        return opened(frame) | ending("answered", listed)
    if run.intent == "help" and services.has_data(run.source):
        return opened(frame) | ending("answered", _help(state, run, services))
    if services.model is None:
        return opened(frame) | _without_a_model(state, run)
    scope = open_scope(frame, state, services, shared_context(state))
    rules = f"{say('en', 'chat_prompt')} {say(run.language, 'reply_language')}"
    parts = [Component.instructions(rules), Component.task(run.text)]
    try:
        said = scope.ask(parts, stream=run.above is None)
    except TTGraphError as error:
        return opened(frame, scope) | ending("failed", str(error))
    return opened(frame, scope) | ending("answered", said.text, message_id=said.message_id)


def _help(state: State, run: Run, services: Services) -> str:
    occasion = occasion_of(run.as_of, state["memories"]["facts"], services)
    examples = welcome_to(services.ladder_of(state), occasion, run.language).examples
    listed = "\n".join(f"- {escape(each, starts_line=True)}" for each in examples)
    tries = [say(run.language, "help_examples"), listed] if examples else []
    return "\n\n".join([say(run.language, "help"), *tries, say(run.language, "help_more")])


def _without_a_model(state: State, run: Run) -> State:
    if run.intent != "chat":
        return ending("answered", say(run.language, "host_intent", intent=run.intent))
    if is_small_talk(run.text):
        return ending("answered", say(run.language, "help"))
    from ttgraph.memory import read_claims  # slow to load, and a report needs none of it

    if read_claims(run.text):
        return ending("answered", say(run.language, "fact", text=run.text))
    for memory in state["memories"]["recalled"]:
        if memory["told"] and memory["parts"]["keywords"] > 0:
            return ending("answered", say(run.language, "recalled", text=memory["told"]))
    return ending("failed", f"{say(run.language, 'cannot_chat')} {say(run.language, 'help')}")


def is_small_talk(text: str) -> bool:
    pleasantries = {stem for words in load("replies")["small_talk"] for stem in keywords(words)}
    return set(keywords(text)) <= pleasantries
