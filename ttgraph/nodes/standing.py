"""Store a standing instruction, or take one back, and say what that changes."""

from typing import TYPE_CHECKING

from ttgraph.conversation import Instruction, read_instruction
from ttgraph.language import keywords, month_name, normalise, say
from ttgraph.logs import redact
from ttgraph.nodes.inject_memory import FISCAL_YEAR_START, occasion_of, term_test
from ttgraph.nodes.services import ALIAS, Services
from ttgraph.nodes.state import Run, State

if TYPE_CHECKING:
    from ttgraph.memory import Record


def follow_instruction(state: State, run: Run, services: Services) -> str:
    text, facts = redact(run.text), state["memories"]["facts"]
    occasion = occasion_of(run.as_of, facts, services)
    ladder = services.ladder_of(state) if services.has_data(run.source) else None
    instruction = read_instruction(text, term_test(ladder, occasion) if ladder else None)
    instruction = instruction or Instruction("fact", "fact", text, text)
    if instruction.stance == "denied" and facts.get(FISCAL_YEAR_START) != int(instruction.value):
        month = month_name(occasion.fiscal_year_start, run.language)
        return say(run.language, "fiscal_year_stays", month=month)
    if instruction.stance != "holds":
        return _forget(instruction, run, services)
    said = _keep(instruction, run, services)
    if (
        instruction.kind == "fact"
        and ladder
        and ladder.planner.link(instruction.text, occasion).tables
    ):
        return say(run.language, "fact_not_applied")
    return said


def _keep(instruction: Instruction, run: Run, services: Services) -> str:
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


def _forget(instruction: Instruction, run: Run, services: Services) -> str:
    memory = services.memory(run.user)
    # Every value that a fact has had goes, or the one before would hold again.
    going = [record for record in memory.records() if _is_meant(record, instruction)]
    if not going:
        return say(run.language, "nothing_to_forget")
    memory.forget(*(record.id for record in going))
    said = say(run.language, "forgotten", text="; ".join(dict.fromkeys(r.text for r in going)))
    if instruction.kind != "fiscal_year_start":
        return said
    month = month_name(services.settings.fiscal_year_start, run.language)
    return f"{said}\n\n{say(run.language, 'fiscal_year_unset', month=month)}"


def _is_meant(record: "Record", instruction: Instruction) -> bool:
    if instruction.kind == "fact":
        # A question that happens to have the same words told us nothing.
        words, is_told = set(keywords(instruction.value)), record.intent in (None, "chat")
        return is_told and bool(words) and words <= set(keywords(record.text))
    key = FISCAL_YEAR_START if instruction.kind == "fiscal_year_start" else ALIAS + instruction.key
    facts = [claim.name for claim in record.claims if claim.origin == "fact"]
    return normalise(key) in map(normalise, facts)
