"""End the run: store the turn, log what was done, and give the reply."""

from dataclasses import replace

from ttgraph.errors import TTGraphError
from ttgraph.logs import get_logger, redact
from ttgraph.nodes.carried import reply_message
from ttgraph.nodes.inject_memory import limit_mark
from ttgraph.nodes.services import Services
from ttgraph.nodes.state import Data, Outcome, Run, State, plain, typed

_log = get_logger(__name__)


def remember(state: State, services: Services) -> State:
    if state["run"].get("above"):
        # A child frame's result goes to its parent, and the run at the top logs the whole tree.
        return {}
    run, outcome = typed(Run, state["run"]), typed(Outcome, state["outcome"])
    log_prompts(state["prompts"], run.trace_id, services)
    # A standing instruction has its own record, and a failure holds nothing worth recalling.
    if (
        run.text
        and run.intent != "remember"
        and (outcome.status == "answered" or outcome.tool_calls)
    ):
        try:
            store_turn(run, outcome, services)
        except TTGraphError as error:
            outcome = replace(
                outcome, text=f"{outcome.text}\n\n{error}", warnings=(*outcome.warnings, str(error))
            )
    _log_run(state, run, outcome, services)
    ended: State = {"outcome": plain(outcome), "report": None}
    return ended | {"messages": [reply_message(state | ended)], "turn": state["turn"]}


def log_prompts(prompts: list[Data], trace_id: str, services: Services) -> None:
    for prompt in prompts:
        services.log.write("model_call" if prompt["sent"] else "prompt", trace_id, **prompt)


def store_turn(run: Run, outcome: Outcome, services: Services) -> None:
    memory_id = services.memory(run.user).add_turn(
        redact(run.text),
        redact(outcome.text),
        outcome.tool_calls,
        {"conversation": run.conversation, **limit_mark(run)},
        id=run.trace_id,
        intent=run.intent,
        trace_id=run.trace_id,
    )
    services.log.write("memory_write", run.trace_id, user=run.user, memory=memory_id)


def _log_run(state: State, run: Run, outcome: Outcome, services: Services) -> None:
    summary = {"intent": run.intent, "status": outcome.status, "turn": state["turn"]}
    _log.info("run_ended", **summary)
    queries = [
        {"key": key, "status": filled["status"], "error": filled["error"]}
        | {name: (filled["query"] or {}).get(name) for name in ("source", "sql")}
        for key, item in state["placeholders"].items()
        if (filled := item["filled"])
    ]
    services.log.write(
        "run",
        run.trace_id,
        user=run.user,
        conversation=run.conversation,
        text=run.text,
        detection=state["detection"],
        frames=[
            {k: frame[k] for k in ("id", "turn", "depth", "parent")} for frame in state["frames"]
        ],
        queries=queries,
        **summary,
    )
