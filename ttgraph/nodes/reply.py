"""Answer a message that needs neither the data nor a tool."""

from ttgraph.context import Component
from ttgraph.conversation import Instruction, overview, read_instruction
from ttgraph.documents import escape
from ttgraph.errors import TTGraphError
from ttgraph.language import keywords, load, month_name, say
from ttgraph.logs import redact
from ttgraph.memory import read_claims
from ttgraph.nodes.inject_memory import FISCAL_YEAR_START, occasion_of, term_test
from ttgraph.nodes.scopes import check_run, next_frame, open_scope, opened, shared_context
from ttgraph.nodes.services import ALIAS, Services
from ttgraph.nodes.state import Run, State, ending, typed


def reply(state: State, services: Services) -> State:
    run, frame = typed(Run, state["run"]), next_frame(state, "reply")
    check_run(state, services, [frame])
    if run.intent == "remember":
        return opened(frame) | ending(
            "answered", _keep(_instruction(state, run, services), run, services)
        )
    if run.intent == "overview" and services.has_data(run.source):
        ladder = services.ladder_of(state)
        lines = overview(ladder.source.catalog, ladder.definitions, run.language)
        listed = "\n".join(f"- {escape(line, starts_line=True)}" for line in lines)
        return opened(frame) | ending("answered", listed)
    if services.model is None:
        return opened(frame) | _without_a_model(state, run)
    scope = open_scope(frame, state, services, shared_context(state))
    parts = [Component.instructions(say("en", "chat_prompt")), Component.task(run.text)]
    try:
        said = scope.ask(parts, stream=run.above is None)
    except TTGraphError as error:
        return opened(frame, scope) | ending("failed", str(error))
    return opened(frame, scope) | ending("answered", said.text, message_id=said.message_id)


def _instruction(state: State, run: Run, services: Services) -> Instruction:
    knows, facts = None, state["memories"]["facts"]
    if services.has_data(run.source):
        knows = term_test(
            services.ladder(run.source, facts, run.within), occasion_of(run.as_of, facts, services)
        )
    text = redact(run.text)
    return read_instruction(text, knows) or Instruction("fact", "fact", text, text)


def _keep(instruction: Instruction, run: Run, services: Services) -> str:
    """Store a standing instruction, and say what it changes."""
    memory, key, value = services.memory(run.user), instruction.key, instruction.value
    if instruction.kind == "alias":
        stored = memory.set_fact(ALIAS + key, value, instruction.text)
        said = say(run.language, "alias", key=key, value=value)
    elif instruction.kind == "fiscal_year_start":
        stored = memory.set_fact(FISCAL_YEAR_START, int(value), instruction.text)
        said = say(run.language, "fiscal_year_start", month=month_name(int(value), run.language))
    else:
        stored = memory.add(instruction.text, metadata={"trace_id": run.trace_id})
        said = say(run.language, "fact", text=instruction.text)
    services.log.write("memory_write", run.trace_id, user=run.user, memory=stored)
    return said


def _without_a_model(state: State, run: Run) -> State:
    if run.intent != "chat":
        return ending("answered", say(run.language, "host_intent", intent=run.intent))
    if is_small_talk(run.text):
        return ending("answered", say(run.language, "help"))
    if read_claims(run.text):
        return ending("answered", say(run.language, "fact", text=run.text))
    for memory in state["memories"]["recalled"]:
        if memory["told"] and memory["parts"]["keywords"] > 0:
            return ending("answered", say(run.language, "recalled", text=memory["told"]))
    return ending("failed", f"{say(run.language, 'cannot_chat')} {say(run.language, 'help')}")


def is_small_talk(text: str) -> bool:
    pleasantries = {stem for words in load("replies")["small_talk"] for stem in keywords(words)}
    return set(keywords(text)) <= pleasantries
