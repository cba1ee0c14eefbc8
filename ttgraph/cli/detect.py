"""`ttgraph detect`: the state of a conversation at one message."""

import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from ttgraph.errors import InputError
from ttgraph.storage import read_text

MAX_HISTORY_BYTES = 100_000_000
LOG_NAME = "detections.jsonl"


class Format(StrEnum):
    JSON = "json"
    SIMPLE = "simple"


def detect(
    user_input: Annotated[str, typer.Option(help="The new message.")],
    history: Annotated[
        Path | None,
        typer.Argument(help="JSON Lines, one message a line, oldest first; - for standard input."),
    ] = None,
    last_n: Annotated[int, typer.Option(min=0, help="How many of the last messages to use.")] = 10,
    format: Annotated[Format, typer.Option(help="JSON, or one line of text.")] = Format.JSON,
) -> None:
    """Say whether a message starts a conversation, continues it or changes its subject."""
    from ttgraph.conversation import StateDetector, last_texts
    from ttgraph.models import embedder_of
    from ttgraph.settings import Settings

    settings = Settings()
    said = last_texts(_messages(history), last_n) if history and last_n else []
    detector = StateDetector(
        settings.conversation,
        embedder=embedder_of(settings),
        log=settings.home / "logs" / LOG_NAME,
    )
    found = detector.detect(user_input, said)
    if format is Format.JSON:
        print(json.dumps(found.to_json(), ensure_ascii=False, indent=2))
    else:
        print(f"{found.state} {found.confidence:.2f} {found.detected_by}: {found.reason}")


def _messages(path: Path) -> list[Any]:
    if str(path) == "-":
        text = sys.stdin.buffer.read(MAX_HISTORY_BYTES).decode("utf-8-sig", "replace")
    else:
        text = read_text(path, "history", max_bytes=MAX_HISTORY_BYTES)
    try:
        whole = json.loads(text)
    except (ValueError, RecursionError):
        lines = enumerate(text.split("\n"), 1)
        return [_message(path, number, line) for number, line in lines if line.strip()]
    whole = whole.get("messages", whole) if isinstance(whole, dict) else whole
    return whole if isinstance(whole, list) else [whole]


def _message(path: Path, number: int, line: str) -> Any:
    from ttgraph.conversation import checked

    try:
        message = json.loads(line.strip())
        checked(message)
    except (ValueError, RecursionError):
        raise InputError(
            f"Line {number} of {path} is not a message.",
            'Write each as a JSON string, or as {"role": "user", "content": "..."}.',
        ) from None
    return message
