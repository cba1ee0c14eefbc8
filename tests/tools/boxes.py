"""Toolboxes and agents for the tests."""

import sys
import uuid
from contextlib import closing
from pathlib import Path

from tests.helpers import REPOSITORY
from ttgraph import Agent, Settings
from ttgraph.settings.tools import ToolSettings
from ttgraph.tools.tool import Call, Caller
from ttgraph.tools.toolbox import Toolbox

SHOP = {"command": sys.executable, "args": [REPOSITORY / "examples" / "shop_mcp_server.py"]}
ODD = {"command": sys.executable, "args": [Path(__file__).with_name("odd_server.py")]}
QUICK = {"backoff": 0, "connect_timeout": 120}


def toolbox(tools=(), folder=Path(), **settings):
    return closing(Toolbox(tools, ToolSettings(**QUICK | settings), folder / "home", folder))


def use(box, name, key=None, /, **args):
    call = Call("id", name, args, box.inventory().tools[name].provider, approved=True)
    return box.call(call, Caller("trace", "thread", "ann"), key or uuid.uuid4().hex)


def arguments(model, tools=(), **settings):
    own = Settings(home="home", memory={"embedder": "none"}, tools=QUICK | settings)
    return {"model": model, "tools": tools, "settings": own}


def agent_with(model, tools=(), **settings):
    return Agent(**arguments(model, tools, **settings))
