"""An `Agent` as tools of a host's agent. The model chooses no user, source, limit or path."""

import uuid
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any

from langchain_core.tools import BaseTool, StructuredTool, ToolException

from ttgraph.documents import templates_in
from ttgraph.errors import InputError, TTGraphError
from ttgraph.graph.results import Answer, Report, public_data
from ttgraph.logs import redact
from ttgraph.nodes import option, user_option, within_option

if TYPE_CHECKING:
    from ttgraph.graph.agent import Agent

_TEMPLATES_NAMED = 30


def tools_of(agent: "Agent") -> list[BaseTool]:
    folder = agent.settings.templates

    def ask_data(question: Annotated[str, "One whole question, in plain words."]) -> Any:
        """Get figures from the database. Ask "what data is there?" to see what it holds."""
        return _for_the_model(lambda: agent.ask(question, **_options()))

    def fill_report(
        template: Annotated[str, "The template's file name."],
        period: Annotated[str, "Such as 2025-06, 2025-Q2 or last-month."] = "",
        params: Annotated[dict[str, str] | None, "The template's parameters, if any."] = None,
    ) -> Any:
        def fill() -> Report:
            found = templates_in(folder)
            if template not in found:
                raise InputError(f"There is no template {template!r}.", f"Name one of: {names}.")
            return agent.report(found[template], period=period, params=params, **_options())

        return _for_the_model(fill)

    names = ", ".join(list(templates_in(folder))[:_TEMPLATES_NAMED])
    fill_report.__doc__ = f"Fill a report template from the database. The templates: {names}."
    return [
        StructuredTool.from_function(
            function, response_format="content_and_artifact", handle_tool_error=True
        )
        for function in ((ask_data, fill_report) if names else (ask_data,))
    ]


def _options() -> dict[str, Any]:
    return {
        "user": user_option() or f"conversation:{option('thread_id') or uuid.uuid4().hex}",
        "source": option("data_source_id"),
        "as_of": option("as_of"),
        "within": within_option(),
    }


def _for_the_model(call: Callable[[], Answer | Report]) -> tuple[str, Any]:
    """The text for the model, and the whole result for the host. No figure means an error."""
    try:
        result = call()
    except TTGraphError as error:
        raise ToolException(redact(str(error))) from None
    if result.status != "answered" and not result.files:
        raise ToolException(f"No figure was found. {result.text}")
    return result.text, public_data(result)
