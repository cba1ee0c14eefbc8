"""Running a frame's work to its end, whether it is plain or async."""

import asyncio
import inspect
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextvars import copy_context
from typing import TypeVar

_Value = TypeVar("_Value")


def on_a_new_stack(work: Callable[[], _Value]) -> _Value:
    """Run `work` in a thread of its own, where neither a deep stack nor a running loop binds it."""
    outcome: Future[_Value] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=copy_context().run, args=(run,), daemon=True).start()
    return outcome.result()


def finished(result: _Value | Awaitable[_Value]) -> _Value:
    """What a function gave, after awaiting it if the function was async."""
    if not inspect.isawaitable(result):
        return result

    async def wait() -> _Value:
        value: _Value = await result
        return value

    return on_a_new_stack(lambda: asyncio.run(wait()))
