"""LangChain tools, which run in this process."""

from collections.abc import Mapping, Sequence
from typing import Any

from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.tools import BaseTool
from langchain_core.tools import tool as make_tool
from langchain_core.tools.base import get_all_basemodel_annotations
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.types import Command
from pydantic import ValidationError

from ttgraph.errors import InputError
from ttgraph.models import one_line
from ttgraph.tools.background import BackgroundLoop, started, within
from ttgraph.tools.tool import Call, Caller, Listing, NoAnswer, Tool, ToolFailed, as_text


class LocalTools:
    def __init__(self, tools: Sequence[Any]) -> None:
        self._tools: dict[str, BaseTool] = {}
        for tool in map(_as_tool, tools):
            if self._tools.setdefault(tool.name, tool) is not tool:
                raise InputError(f"Two tools are named {tool.name!r}.", "Rename one.")
        self._listings = [_listing(tool) for tool in self._tools.values()]
        self._loop = BackgroundLoop()

    def list(self) -> Sequence[Listing]:
        return self._listings

    def call(self, tool: Tool, call: Call, caller: Caller, timeout: float) -> str:
        own = self._tools[tool.own_name]
        request = {"type": "tool_call", "id": call.id, "name": own.name, "args": dict(call.args)}
        if getattr(own, "coroutine", None) and not getattr(own, "func", None):
            outcome = self._loop.submit(_awaited(own, request, caller))
        else:
            outcome = started(lambda: self._invoke(own, request, caller))
        try:
            output = within(timeout, outcome)
        except ToolFailed:
            raise
        except (Exception, SystemExit) as error:  # A host's tool may raise anything.
            raise _explained(error) from None
        text = _text_of(output)
        if isinstance(output, ToolMessage) and output.status == "error":
            raise ToolFailed(text)
        return text

    def close(self) -> None:
        self._loop.close()

    def _invoke(self, tool: BaseTool, request: Any, caller: Caller) -> Any:
        runner, given = _prepared(tool, request, caller)
        try:
            return _output(runner.invoke(given), runner is tool)
        except NotImplementedError:
            # A subclass with only `_arun` says so by raising this from `_run`.
            if hasattr(tool, "func") or type(tool)._arun is BaseTool._arun:
                raise
            return self._loop.submit(_awaited(tool, request, caller)).result()


def _prepared(tool: BaseTool, request: Any, caller: Caller) -> tuple[Any, Any]:
    """What to invoke, and with what. LangGraph's own node fills in ToolRuntime, state and store."""
    taken = get_all_basemodel_annotations(tool.get_input_schema())
    if not isinstance(tool.args_schema, dict) and set(taken) - set(tool.args):
        from langgraph.prebuilt import ToolNode

        messages = [*caller.state.get("messages", ()), AIMessage("", tool_calls=[request])]
        return ToolNode([tool], handle_tool_errors=False), {**caller.state, "messages": messages}
    return tool, request


def _output(returned: Any, is_direct: bool) -> Any:
    """The tool's message. A Command's other updates are dropped: the state is ours."""
    if not is_direct and isinstance(returned, list):
        returned = returned[0]
    update = returned.update if isinstance(returned, Command) else None if is_direct else returned
    return (
        update["messages"][-1]
        if isinstance(update, Mapping) and update.get("messages")
        else returned
    )


async def _awaited(tool: BaseTool, request: Any, caller: Caller) -> Any:
    runner, given = _prepared(tool, request, caller)
    try:
        return _output(await runner.ainvoke(given), runner is tool)
    except SystemExit as error:
        # It would stop the event loop, and every other tool with it.
        raise _explained(error) from None


def _as_tool(given: Any) -> BaseTool:
    if isinstance(given, BaseTool):
        return given
    if callable(given) and getattr(given, "__doc__", None) and hasattr(given, "__name__"):
        made: BaseTool = make_tool(given)
        return made
    raise InputError(
        f"A {type(given).__name__} in `tools` is not a tool.",
        "Give LangChain tools or functions with a docstring. "
        "Servers go in settings=Settings(tools=...), or in ttgraph.yaml.",
    )


def _listing(tool: BaseTool) -> Listing:
    try:
        parameters = convert_to_openai_tool(tool)["function"].get("parameters", {})
    except Exception as error:
        raise InputError(
            f"The arguments of the tool {tool.name!r} have no JSON Schema: {one_line(error)}.",
            "Give them types that JSON can hold.",
        ) from None
    marks = tool.metadata or {}
    # The last two are what LangChain's MCP adapters copy from a server's annotations.
    stated = next(
        (marks[k] for k in ("read_only", "readOnlyHint") if marks.get(k) is not None), None
    )
    read_only = False if marks.get("destructiveHint") and stated is None else stated
    return Listing(tool.name, tool.description, parameters, read_only)


def _text_of(output: Any) -> str:
    if not isinstance(output, ToolMessage):
        return as_text(output)
    blocks = output.content
    are_texts = blocks and all(isinstance(b, dict) and b.get("type") == "text" for b in blocks)
    return as_text(str(output.text) if are_texts else blocks)


def _explained(error: BaseException) -> ToolFailed:
    if isinstance(error, ValidationError):
        problems = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
        return ToolFailed("; ".join(problems))
    # Each client library has error classes of its own, with names alike.
    names = " ".join(kind.__name__ for kind in type(error).__mro__)
    is_passing = any(word in names for word in ("Timeout", "Connect", "NetworkError"))
    return (NoAnswer if is_passing else ToolFailed)(f"{one_line(error)}.")
