"""Every tool that the agent has, behind one way of calling them."""

import random
import re
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from ttgraph.errors import StoreError
from ttgraph.logs import ExecutionLog, get_logger
from ttgraph.settings import ToolSettings
from ttgraph.tools.background import started
from ttgraph.tools.breaker import Breaker
from ttgraph.tools.effects import changes_things, is_listed
from ttgraph.tools.events import log_call
from ttgraph.tools.gateway import GatewayTools
from ttgraph.tools.journal import CallJournal
from ttgraph.tools.local import LocalTools
from ttgraph.tools.mcp_client import McpTools
from ttgraph.tools.schemas import object_schema, problems_with
from ttgraph.tools.secrets import Secrets
from ttgraph.tools.tool import (
    Call,
    Caller,
    Listing,
    NoAnswer,
    Provider,
    Result,
    Tool,
    ToolFailed,
    Unreachable,
)

_LONGEST_NAME = 64
_LONGEST_ERROR = 1000
_log = get_logger(__name__)


@dataclass(frozen=True)
class Inventory:
    """The tools that can be had now."""

    tools: Mapping[str, Tool]
    absent: Mapping[str, str]
    """Why a server's tools are not among them, by its name."""


class Toolbox:
    """Starts nothing until it is asked for its tools. Threads may share one."""

    def __init__(
        self, tools: Sequence[Any], settings: ToolSettings, home: Path, folder: Path = Path()
    ) -> None:
        self.settings = settings
        self._home = home
        self._log = ExecutionLog(home)
        self._secrets = secrets = Secrets()
        self._providers: dict[str, Provider] = {"": LocalTools(tools)}
        for name, gateway in settings.gateways.items():
            self._providers[name] = GatewayTools(gateway, secrets)
        for name, server in settings.servers.items():
            patience = settings.connect_timeout
            self._providers[name] = McpTools(server, folder.absolute(), secrets, patience)
        self._breakers: dict[tuple[str, str], Breaker] = {}
        self._named: tuple[object, dict[str, Tool]] = (None, {})
        self._journal: CallJournal | None = None
        self._lock = threading.Lock()

    def inventory(self, *, connect: bool = True) -> Inventory:
        """The tools, after connecting to every MCP server. Without `connect`, only the others."""
        names = [name for name in self._providers if connect or name not in self.settings.servers]
        asked = {name: started(partial(self._list, name)) for name in names}
        listed, absent = {}, {}
        for name, answer in asked.items():
            try:
                listed[name] = answer.result()
            except ToolFailed as error:
                absent[name] = self._secrets.hide(str(error))
        known = self._named
        if known[0] != listed:
            self._named = known = listed, self._tools(listed)
        return Inventory(known[1], absent)

    def call(self, call: Call, caller: Caller, key: str) -> Result:
        """Make a call, and log it. A failure is a result too.

        A call that changes things is made at most once for each `key`, in this home, ever.
        """
        began, tool = time.monotonic(), self.inventory().tools.get(call.name)
        if tool is None or tool.provider != call.provider:
            result = Result("There is no such tool.", ok=False)
        elif problems := problems_with(tool, call.args):
            result = Result(f"The arguments are wrong: {problems}.", ok=False)
        elif tool.needs_approval and not call.approved:
            result = Result("The call has not been approved.", ok=False)
        elif tool.changes:
            result = self._once(tool, call, caller, key)
        else:
            result = self._try(tool, call, caller, self.settings.retries)
        result = replace(result, seconds=round(time.monotonic() - began, 3))
        log_call(self._log, call, result, caller, changes=bool(tool and tool.changes))
        return result

    def close(self) -> None:
        for closing in [started(provider.close) for provider in self._providers.values()]:
            closing.result()
        with self._lock:
            journal, self._journal = self._journal, None
        if journal:
            journal.close()

    def _list(self, name: str) -> Sequence[Listing]:
        breaker = self._breaker(name, "listing")
        breaker.admit()
        try:
            listed = self._providers[name].list()
        except ToolFailed as error:
            # Otherwise each step of a run would wait for the same absent server.
            breaker.failed(str(error), for_certain=True)
            _log.warning("tool_server_absent", server=name, cause=self._secrets.hide(error.cause))
            raise
        breaker.answered()
        return listed

    def _tools(self, listed: Mapping[str, Sequence[Listing]]) -> dict[str, Tool]:
        tools: dict[str, Tool] = {}
        for provider, listings in listed.items():
            for given in listings:
                listing = replace(given, parameters=object_schema(given.parameters))
                name = _callable_name(listing.name) if provider else listing.name
                if name in tools:
                    name = _callable_name(f"{provider}_{listing.name}")
                changes = changes_things(listing, provider, self.settings)
                waits = changes and not is_listed(self.settings.allow, provider, listing.name)
                about = self._secrets.hide(listing.description).strip()
                tool = Tool(name, about, listing.parameters, changes, waits, provider, listing.name)
                tools.setdefault(name, tool)
        return tools

    def _once(self, tool: Tool, call: Call, caller: Caller, key: str) -> Result:
        try:
            with self._lock:
                journal = self._journal = self._journal or CallJournal(self._home)
            if earlier := journal.claim(key, caller.user):
                return earlier
        except StoreError as error:
            return Result(f"The call was not made, as it could not be recorded. {error}", ok=False)
        result = self._try(tool, call, caller, retries=0)
        try:
            journal.finish(key, result)
        except StoreError as error:
            _log.warning("tool_result_not_kept", cause=error.cause)
        return result

    def _try(self, tool: Tool, call: Call, caller: Caller, retries: int) -> Result:
        # A server's tools fail together. The host's own have nothing in common.
        breaker, tries = self._breaker(tool.provider, "" if tool.provider else tool.name), 0
        try:
            breaker.admit()
            while True:
                tries += 1
                try:
                    text = self._providers[tool.provider].call(
                        tool, call, caller, self.settings.timeout
                    )
                except NoAnswer as error:
                    if tries > retries:
                        breaker.failed(error.cause)
                        raise
                    time.sleep(self.settings.backoff * 2 ** (tries - 1) * random.uniform(1, 1.25))
                except ToolFailed:
                    breaker.answered()
                    raise
                else:
                    breaker.answered()
                    return Result(
                        self._shown(text, self.settings.max_result_characters), True, tries
                    )
        except ToolFailed as error:
            cause = self._shown(str(error), _LONGEST_ERROR)
            if tool.changes and isinstance(error, NoAnswer) and not isinstance(error, Unreachable):
                cause += " It may have taken effect, so check before you ask again."
            return Result(cause, False, tries)

    def _shown(self, text: str, limit: int) -> str:
        text = self._secrets.hide(text)
        if len(text) <= limit:
            return text
        return f"{text[:limit]}\n[Cut: the first {limit:,} of {len(text):,} characters.]"

    def _breaker(self, provider: str, part: str) -> Breaker:
        made = Breaker(self.settings.breaker_failures, self.settings.breaker_seconds)
        return self._breakers.setdefault((provider, part), made)


def _callable_name(name: str) -> str:
    """A name that every model provider accepts."""
    return re.sub(r"[^\w-]", "_", name)[:_LONGEST_NAME]
