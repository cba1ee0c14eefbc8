"""The right tool with the right arguments: the graph, beside a prompt of every tool and message.

Both sides use the same model at temperature 0, with the reply held to the tools' schemas. Each
request follows the scripted history, so one miss does not cause the next. The first call that a
side proposes is scored, and no tool runs. A question to the user counts as a miss.
"""

import argparse
import json
import tempfile
from pathlib import Path

import yaml
from langchain_core.messages import AIMessage, HumanMessage
from langchain_core.tools import StructuredTool

from ttgraph.language.text import keywords

CASES = Path(__file__).parent / "cases" / "tool_requests.yaml"
PLAIN_PROMPT = (
    "You call tools for the user. Reply with one call, as JSON: "
    '{"name": ..., "arguments": {...}}\n\nTools:\n'
)


def schemas_of(tools):
    def parameter(kind, about):
        typed = {"type": "string", "enum": kind} if isinstance(kind, list) else {"type": kind}
        return typed | {"description": about}

    return [
        {
            "name": name,
            "description": tool["about"],
            "parameters": {
                "type": "object",
                "properties": {key: parameter(*spec) for key, spec in tool["args"].items()},
                "required": list(tool["args"]),
            },
        }
        for name, tool in tools.items()
    ]


def is_right(call, expected):
    def same(given, wanted):
        if not isinstance(wanted, str):
            return given == wanted
        if wanted.startswith("~"):
            return set(keywords(wanted)) <= set(keywords(str(given)))
        return str(given).lower().strip(" .?\"'") == wanted.lower()

    name, arguments = expected
    return (
        bool(call)
        and call[0] == name
        and all(same(call[1].get(k), arguments[k]) for k in arguments)
    )


def plain_side(model, schemas, turns):
    """Yields the call and the prompt's tokens for each request."""
    import ollama

    calls = [
        {
            "type": "object",
            "properties": {"name": {"const": tool["name"]}, "arguments": tool["parameters"]},
            "required": ["name", "arguments"],
        }
        for tool in schemas
    ]
    messages = [("system", PLAIN_PROMPT + "\n".join(map(json.dumps, schemas)))]
    for turn in turns:
        messages.append(("user", turn["user"]))
        if "call" in turn:
            reply = ollama.chat(
                model,
                [{"role": role, "content": text} for role, text in messages],
                format={"anyOf": calls},
                options={"temperature": 0, "num_ctx": 4096, "num_predict": 160},
            )
            call = json.loads(reply.message.content) if reply.done_reason == "stop" else None
            yield call and (call["name"], call["arguments"]), reply.prompt_eval_count
            name, arguments = made(turn)
            messages.append(("assistant", json.dumps({"name": name, "arguments": arguments})))
            messages.append(("user", f"Result of {name}:\n{json.dumps(turn['result'])}"))
        messages.append(("assistant", turn["reply"]))


def made(turn):
    name, arguments = turn["call"]
    return name, {k: v.lstrip("~") if isinstance(v, str) else v for k, v in arguments.items()}


def graph_side(model, schemas, turns):
    from ttgraph import build_graph
    from ttgraph.memory import Memory

    tools = [
        StructuredTool(name=s["name"], description=s["description"], args_schema=s["parameters"])
        for s in schemas
    ]
    with tempfile.TemporaryDirectory() as home, Memory(Path(home, "memory"), "u") as memory:
        graph, messages = build_graph(model=model, home=home, tools=tools), []
        for turn in turns:
            messages.append(HumanMessage(turn["user"]))
            calls = []
            if "call" in turn:
                yield first_call(graph, messages)
                name, arguments = made(turn)
                calls = [{"name": name, "args": arguments, "result": turn["result"]}]
            memory.add_turn(turn["user"], turn["reply"], calls, {"conversation": "t"})
            carried = {"ttgraph": {"intents": ["tool" if calls else "chat"]}}
            messages.append(AIMessage(turn["reply"], response_metadata=carried))


def first_call(graph, messages):
    state = graph.invoke(
        {"messages": messages},
        {"configurable": {"user_id": "u", "thread_id": "t"}},
        interrupt_before=["reply", "tools", "remember"],
        output_keys=["loop", "prompts"],
    )
    tokens = sum(prompt["server_tokens"] or 0 for prompt in state["prompts"])
    calls = (state["loop"] or {}).get("calls")
    return (calls[0]["name"], calls[0]["args"]) if calls else None, tokens


def main():
    sides = {"plain": plain_side, "ttgraph": graph_side}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", required=True, help="an Ollama model")
    parser.add_argument("--cases", type=Path, default=CASES)
    parser.add_argument("--only", choices=sides, help="run one side")
    arguments = parser.parse_args()
    cases = yaml.safe_load(arguments.cases.read_text(encoding="utf-8"))
    schemas, totals = schemas_of(cases["tools"]), []
    for name in [arguments.only] if arguments.only else sides:
        right, sizes = 0, []
        for turns in cases["conversations"]:
            asked = [turn for turn in turns if "call" in turn]
            found = sides[name](arguments.model, schemas, turns)
            for turn, (call, tokens) in zip(asked, found, strict=True):
                right += (hit := is_right(call, turn["call"]))
                sizes.append(tokens)
                print(name, "right" if hit else "WRONG", tokens, turn["user"], call, flush=True)
        mean = sum(sizes) / len(sizes)
        totals.append(f"{name}: {right} of {len(sizes)} right, {mean:.0f} prompt tokens a request")
    print(*totals, sep="\n")


if __name__ == "__main__":
    main()
