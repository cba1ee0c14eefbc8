"""Making records from what callers give, filling in what they leave out."""

import secrets
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from ttgraph.memory import turns
from ttgraph.memory.claims import read_claims
from ttgraph.memory.features import entities_in, importance_of, kind_of, said
from ttgraph.memory.record import FACT, ITEM, KNOWLEDGE, Claim, Record, checked_record, checked_text


def new_id() -> str:
    return secrets.token_hex(6)


def note(values: Mapping[str, Any]) -> Record:
    """A record with the given fields, and the others read from its text."""
    record = checked_record(values)
    given = {name for name, value in values.items() if value is not None}
    read: dict[str, Any] = {}
    if "kind" not in given:
        read["kind"] = kind_of(record.text, record.speaker)
    if "importance" not in given:
        read["importance"] = importance_of(record.text)
    if "entities" not in given and not record.sources:
        read["entities"] = entities_in(said(record))
    if "claims" not in given and _in_own_words(record):
        read["claims"] = read_claims(record.text)
    return replace(record, **read)


def turn(
    asked: str,
    answered: str,
    tool_calls: Iterable[Any],
    entities: Iterable[str] | Mapping[str, Any],
    values: Mapping[str, Any],
) -> Record:
    """A turn. Only the user's own message can state what the user wants."""
    tools, passed = turns.read_calls(tool_calls, asked)
    named = turns.named_values(entities) if isinstance(entities, Mapping) else []
    if isinstance(entities, Mapping):
        entities = [str(value) for _, value in named]
    names = [entities] if isinstance(entities, str) else list(entities)
    claims = [*read_claims(asked), *passed]
    claims += [Claim(name, value, "call") for name, value in named]
    return checked_record(
        {
            **values,
            "importance": importance_of(asked),
            "tools": tools,
            "entities": list(dict.fromkeys([*names, *entities_in(asked)])),
            "message_digest": turns.digest(asked or answered),
            "claims": claims,
        }
    )


def edited(record: Record, text: str) -> Record:
    """`record` with new text, and with nothing left that was read from the old."""
    text = checked_text(text, "memory's text")
    if text == record.text:
        return record
    claims: tuple[Claim, ...] = ()
    if _in_own_words(record):
        claims = read_claims(text)
    elif record.message_digest:
        claims = read_claims(turns.statements(text))
    if ITEM in record.metadata:
        item = {name: part for name, part in record.metadata[ITEM].items() if name != "value"}
        record = replace(record, metadata={**record.metadata, ITEM: item})
    return replace(record, text=text, edited=True, claims=claims, entities=entities_in(text))


def _in_own_words(record: Record) -> bool:
    return not (record.kind in (FACT, KNOWLEDGE) or record.message_digest or record.sources)
