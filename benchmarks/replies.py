"""A model's replies and their timings, kept in a file so that a slow run need not be repeated."""

import hashlib
import json
import time
from collections.abc import Callable
from pathlib import Path

from ttgraph.models.base import ChatModel, Reply, ReplyCutOff


class NotKept(Exception):
    """The reply is not in the file, and the model is not to be called."""


class Replies:
    """Replies by their exact request. With no `path`, every request reaches the model."""

    def __init__(self, path: Path | None, only_kept: bool = False) -> None:
        self.path = path
        self.only_kept = only_kept
        self.model_seconds = 0.0
        """What the replies took when the model wrote them."""
        self.waited_seconds = 0.0
        """What this process waited for the model."""
        self.calls = 0
        lines = path.read_text("utf-8").splitlines() if path and path.exists() else []
        self._kept = {row["key"]: row for row in map(json.loads, lines)}

    def get(self, request: object, call: Callable[[], object]) -> object:
        key = hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()
        row = self._kept.get(key)
        if row is None and self.only_kept:
            raise NotKept
        if row is None:
            start = time.perf_counter()
            reply = call()
            row = {"key": key, "seconds": time.perf_counter() - start, "reply": reply}
            self.waited_seconds += row["seconds"]
            if self.path:
                self._kept[key] = row
                with self.path.open("a", encoding="utf-8") as file:
                    file.write(json.dumps(row, ensure_ascii=False) + "\n")
        self.calls += 1
        self.model_seconds += row["seconds"]
        return row["reply"]

    def serve(self, model: ChatModel) -> ChatModel:
        """Make `model` answer from the kept replies where it can."""
        real_call = model.call

        def attempt(messages, **options):
            try:
                return {"text": real_call(messages, **options).text}
            except ReplyCutOff as error:
                return {"cut off": error.cause}

        def call(messages, **options):
            request = [model.name, [(m.type, m.text) for m in messages], options.get("schema")]
            reply = self.get(request, lambda: attempt(messages, **options))
            if "cut off" in reply:
                raise ReplyCutOff(reply["cut off"])
            return Reply(reply["text"])

        model.call = call
        return model
