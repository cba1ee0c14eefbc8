"""Arguments against their JSON Schema."""

import json
import math
from collections.abc import Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

from ttgraph.language import normalise
from ttgraph.memory import name_words
from ttgraph.tools.tool import Data, Tool
from ttgraph.tools.vocabulary import spaced, word_set

_MOST_PROBLEMS = 3
_LONGEST_PROBLEM = 200


def object_schema(parameters: Mapping[str, Any]) -> Data:
    """A tool's schema with its references written out, as grammars and small models need."""
    schema = dict(parameters)
    if "$defs" in schema or "definitions" in schema:
        from langchain_core.utils.json_schema import dereference_refs

        with suppress(KeyError, ValueError):
            whole = dereference_refs(schema)
            schema = {k: v for k, v in whole.items() if k not in ("$defs", "definitions")}
    properties = schema.get("properties")
    return schema | {
        "type": "object",
        "properties": properties if isinstance(properties, dict) else {},
    }


def _forms(schema: Any) -> list[Data]:
    if not isinstance(schema, dict):
        return []
    inner = [*schema.get("anyOf", ()), *schema.get("oneOf", ()), *schema.get("allOf", ())]
    return [schema, *(form for each in inner for form in _forms(each))]


def types_of(schema: Any) -> set[str]:
    stated = [form["type"] for form in _forms(schema) if "type" in form]
    return {name for each in stated for name in (each if isinstance(each, list) else [each])}


def choices_of(schema: Any) -> list[Any]:
    return [choice for form in _forms(schema) for choice in form.get("enum", ())]


def is_identifier(name: str) -> bool:
    """Whether an argument names a record, as `order_id` and `ticketNumber` do."""
    parts = spaced(name).split()
    is_other = not word_set("no_records").isdisjoint(parts) or name.lower().startswith("num")
    return "id" in name_words(name) and (not is_other or "id" in parts)


def is_time(name: str, schema: Any) -> bool:
    stated = any(form.get("format") in ("date", "date-time", "time") for form in _forms(schema))
    return stated or not word_set("times").isdisjoint(spaced(name).split())


def coerced(value: Any, schema: Any) -> Any:
    """`value` in the schema's type, where that loses nothing. Text that may be text stays so."""
    types = types_of(schema)
    if isinstance(value, str):
        choices = choices_of(schema)
        alike = (c for c in choices if normalise(str(c)) == normalise(value.strip()))
        if choices and value not in choices:
            return next(alike, value)
        if types and "string" not in types:
            with suppress(ValueError, RecursionError):
                parsed = json.loads(value)
                return value if isinstance(parsed, float) and not math.isfinite(parsed) else parsed
    elif value is not None and types - {"null"} == {"string"}:
        return json.dumps(value, ensure_ascii=False)
    return value


def problems_with(tool: Tool, args: Data) -> str:
    """What is wrong with `args`, or ""."""
    return _problems(tool.parameters, args)


def fits(value: Any, schema: Data) -> bool:
    return not _problems(schema, value)


def _problems(schema: Data, value: Any) -> str:
    from jsonschema import Draft202012Validator
    from referencing import Registry

    try:
        # With an empty registry, a reference in a server's schema is never fetched.
        errors = Draft202012Validator(schema, registry=Registry()).iter_errors(value)
        found = [
            f"{'.'.join(map(str, error.path))}: {error.message[-_LONGEST_PROBLEM:]}".lstrip(": ")
            for error in islice(errors, _MOST_PROBLEMS)
        ]
    except Exception:  # The schema itself is faulty, so the tool must judge its arguments.
        return ""
    return "; ".join(found)
