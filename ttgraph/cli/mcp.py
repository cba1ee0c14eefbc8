"""`ttgraph mcp`."""

from contextlib import suppress
from importlib.util import find_spec

from ttgraph.cli import options
from ttgraph.errors import InputError


def mcp(
    data: options.Data = None,
    semantics: options.Semantics = None,
    model: options.Model = None,
    user: options.User = None,
    home: options.Home = None,
    config: options.Config = None,
    log: options.Log = None,
) -> None:
    """Offer ask, report and recall to other agents, as an MCP server on stdio."""
    if find_spec("mcp") is None:
        raise InputError("MCP is not installed.", "Run: pip install 'ttgraph[mcp]'")
    from ttgraph.cli.mcp_server import serving
    from ttgraph.settings import Settings

    given = options.settings_given(data, semantics, model, home, config)
    # An agent on the other end could say yes to its own requests, so it gets none of our tools.
    own = Settings(**given)
    tools = own.tools.model_copy(update={"servers": {}, "gateways": {}})
    given["settings"] = own.model_copy(update={"tools": tools})
    with options.open_agent(given) as agent, suppress(BrokenPipeError):
        serving(agent, user).run()
