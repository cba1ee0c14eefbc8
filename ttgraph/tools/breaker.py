"""A circuit breaker: what keeps failing is left alone for a while."""

import math
import threading
import time

from ttgraph.tools.tool import Unreachable


class Breaker:
    def __init__(self, failures: int, seconds: float) -> None:
        self._limit = failures
        self._seconds = seconds
        self._failures = 0
        self._until = 0.0
        self._cause = ""
        self._lock = threading.Lock()

    def admit(self) -> None:
        """Raise Unreachable during a rest. After it, one caller is let through to try."""
        with self._lock:
            if self._failures < self._limit:
                return
            now = time.monotonic()
            if now < self._until:
                left = math.ceil(self._until - now)
                raise Unreachable(self._cause, f"It is not tried again for {left} s.")
            self._until = now + self._seconds

    def answered(self) -> None:
        with self._lock:
            self._failures = 0

    def failed(self, cause: str, *, for_certain: bool = False) -> None:
        with self._lock:
            self._failures += self._limit if for_certain else 1
            self._cause, self._until = cause, time.monotonic() + self._seconds
