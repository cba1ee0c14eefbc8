"""What the loop tells the user in its own voice."""

import re
from collections.abc import Sequence
from typing import Any

from ttgraph.context import FETCH_TOOL
from ttgraph.language import load
from ttgraph.logs import redact
from ttgraph.tools.loop import Loop
from ttgraph.tools.secrets import without_secrets
from ttgraph.tools.tool import Call, Origin, as_text
from ttgraph.tools.vocabulary import FILE

_SHOWN_CHARACTERS = 500
_SHOWN_RESULTS = 5


def say(language: str, sentence: str, /, **values: object) -> str:
    return str(load(FILE)[language][sentence]).format(**values)


def literal(value: Any) -> str:
    """A value as one span of Markdown code, so that it cannot pass for our own words."""
    text = "".join(c if c.isprintable() else repr(c)[1:-1] for c in redact(as_text(value)))
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if len(fence) > 1 or not text else f"`{text}`"


def step(call: Call) -> str:
    """A call, or what came of it, on one line."""
    if call.result:
        return f"{call.name} {'→' if call.result.ok else '✗'} {_short(call.result.text, 120)}"
    args = ", ".join(f"{k}={as_text(v)}" for k, v in without_secrets(call.args).items())
    return f"{call.name}({_short(redact(args), 200)})"


def proposal(call: Call, language: str) -> str:
    """A call for approval: every argument whole, with where it came from."""
    lines = [
        f"- {literal(name)}: {literal(value)} ({_origin(call.origins[name], language)})"
        for name, value in without_secrets(call.args).items()
    ]
    return "\n".join([literal(call.name), *lines])


def results(loop: Loop) -> list[str]:
    """What the latest calls gave, for a run that ends without the model's own answer."""
    lines = [
        say(loop.language, "gave", tool=call.name, result=literal(_short(call.result.text)))
        for call in loop.done
        if call.result and call.result.ok and call.name != FETCH_TOOL
    ]
    return list(dict.fromkeys(lines))[-_SHOWN_RESULTS:]


def failures(loop: Loop) -> list[str]:
    """The calls that failed and were not put right, whatever the model makes of them."""
    lines = [
        say(loop.language, "failed", tool=call.name, cause=literal(_short(call.result.text)))
        for number, calls in enumerate(loop.rounds)
        for call in calls
        if call.result and not call.result.ok and not _mended(call, loop.rounds[number + 1 :])
    ]
    return list(dict.fromkeys(lines))


def recollections(loop: Loop) -> list[str]:
    """The values that the user neither gave in this request nor approved."""
    here = {call.name for call in loop.done}
    lines = [
        say(
            loop.language,
            "used",
            tool=call.name,
            name=name,
            value=literal(without_secrets(call.args)[name]),
            origin=_origin(origin, loop.language),
        )
        for call in loop.done
        for name, origin in call.origins.items()
        if not call.approved
        and origin.kind not in ("request", "model")
        and not (origin.kind == "result" and origin.tool in here)
    ]
    return list(dict.fromkeys(lines))


def _mended(call: Call, later: Sequence[Sequence[Call]]) -> bool:
    return any(c.name == call.name and c.result and c.result.ok for calls in later for c in calls)


def _origin(origin: Origin, language: str) -> str:
    return str(load(FILE)[language]["origins"][origin.kind]).format(tool=origin.tool)


def _short(text: str, characters: int = _SHOWN_CHARACTERS) -> str:
    line = " ".join(text[: characters * 4].split())
    if len(line) <= characters and len(text) <= characters * 4:
        return line
    # A number that is cut would read as another.
    return line[:characters].rstrip("0123456789.,") + " …"
