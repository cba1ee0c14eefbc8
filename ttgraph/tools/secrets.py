"""The secrets in the settings: read from the environment, and kept out of all that is shown."""

import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl, quote, urlsplit

from pydantic import SecretStr

from ttgraph.logs import redact
from ttgraph.memory import is_secret
from ttgraph.tools.tool import Unreachable

HIDDEN = "***"
_VARIABLE = re.compile(r"\$\{(\w+)\}")
_SHORTEST, _SHORTEST_UNNAMED = 4, 8


class Secrets:
    """Learns each value as a provider reads it, so that it can be hidden if it comes back."""

    def __init__(self) -> None:
        self._known: frozenset[str] = frozenset()

    def expand(self, text: str) -> str:
        """`text` with the environment's values for `${NAME}`."""

        def value(found: re.Match[str]) -> str:
            if found[1] not in os.environ:
                raise Unreachable(f"The variable {found[1]} is not set.", "Set it.")
            return self._learn(found[1], os.environ[found[1]])

        return _VARIABLE.sub(value, text)

    def reveal(self, values: Mapping[str, SecretStr]) -> dict[str, str]:
        """Headers or variables, as they are sent."""
        return {
            name: self._learn(name, self.expand(value.get_secret_value()).strip())
            for name, value in values.items()
        }

    def address(self, url: str) -> str:
        url = self.expand(url)
        with suppress(ValueError):
            parts = urlsplit(url)
            for name, value in [*parse_qsl(parts.query), ("password", parts.password or "")]:
                self._learn(name, value)
        return url

    def hide(self, text: str) -> str:
        for secret in sorted(self._known, key=len, reverse=True):
            text = text.replace(secret, HIDDEN)
        return redact(text)

    def _learn(self, name: str, value: str) -> str:
        named = is_secret(name) or bool(
            {"key", "auth", "cookie"} & set(re.split("[_-]", name.lower()))
        )
        # "Bearer abc" may come back as "abc".
        for part in {value, value.rpartition(" ")[2]}:
            # A plain word or a folder, as in MODE=production, is also everyday data.
            is_plain = (
                part.isalpha() or part.startswith(("/", "./")) or len(part) < _SHORTEST_UNNAMED
            )
            if len(part) >= _SHORTEST and (named or not is_plain):
                self._known |= {part, json.dumps(part)[1:-1], quote(part, safe="")}
        return value


def without_secrets(value: Any) -> Any:
    """Arguments or a result, without the values of names such as `password`."""
    if isinstance(value, Mapping):
        return {k: HIDDEN if is_secret(str(k)) else without_secrets(v) for k, v in value.items()}
    return [without_secrets(each) for each in value] if isinstance(value, list) else value
