"""Adds a chosen meaning to a definitions file, and leaves every other character as it is."""

import json
import re
from collections.abc import Collection, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from ttgraph.errors import InputError
from ttgraph.semantics.definitions_file import MAX_BYTES, load_definitions
from ttgraph.semantics.meanings import Meaning
from ttgraph.sources import Catalog
from ttgraph.storage import mutex_of, read_text, write_atomically

_PLAIN = re.compile(r"[^\W\d_](?:[\w .=]*\w)?")


def keep_meaning(path: Path, meaning: Meaning, catalog: Catalog, dialect: str) -> None:
    """Write `meaning` into the file, unless it would then no longer load."""
    keys, item = _place(meaning, load_definitions(path, catalog, dialect).dimensions.keys())
    by_hand = f"Add {_scalar(item)} under {': '.join(keys)} yourself."
    if path.suffix.lower() == ".json":
        raise InputError(f"{path} is written by dbt, so it is not changed.", "Add the name there.")
    with mutex_of(path):
        before = read_text(path, "definitions file", max_bytes=MAX_BYTES)
        try:
            text = with_item(before, keys, item)
        except (yaml.YAMLError, ValueError):
            raise InputError(
                f"The layout of {path} is not one that can be added to.", by_hand
            ) from None
        with TemporaryDirectory() as folder:
            draft = Path(folder) / path.name
            draft.write_text(text, "utf-8")
            try:
                load_definitions(draft, catalog, dialect)
            except InputError as error:
                mistakes = str(error).partition("\n")[2].strip() or by_hand
                raise InputError(f"{path} was left as it is, for with that:", mistakes) from None
        if text != before:
            has_crlf = b"\r\n" in path.read_bytes()
            write_atomically(path, text.replace("\n", "\r\n") if has_crlf else text)


def _place(meaning: Meaning, dimensions: Collection[str]) -> tuple[list[str], str]:
    """The keys down to a list, and what is to be added to it."""
    if meaning.kind == "relationship":
        return ["relationships"], meaning.name
    if meaning.kind == "value":
        section = "dimensions" if meaning.name in dimensions else "columns"
        return [section, meaning.name, "values", meaning.value], meaning.word
    return [f"{meaning.kind}s", meaning.name, "aliases"], meaning.word


def with_item(text: str, keys: Sequence[str], item: str) -> str:
    """YAML `text` with `item` in the list under `keys`, which is made if it is not there."""
    text += "\n" * (bool(text) and not text.endswith("\n"))
    node = yaml.compose(text, yaml.SafeLoader)
    if node is None:
        return text + _block(keys, item, 0)
    for depth, key in enumerate(keys):
        if not isinstance(node, yaml.MappingNode):
            return _in_place_of(text, node, keys[depth:], item)
        # Tables and columns may be written in any case, and stored values may not.
        values = {name.value.casefold(): value for name, value in node.value if depth == 1}
        found = {name.value: value for name, value in node.value}.get(key)
        if (found := found or values.get(key.casefold())) is None:
            rest = keys[depth:]
            entry = _flow(rest, item)[1:-1]
            indent = node.value[0][0].start_mark.column if node.value else 0
            return _appended(text, node, entry, _block(rest, item, indent, nest=not depth))
        node = found
    if not isinstance(node, yaml.SequenceNode):
        return _in_place_of(text, node, (), item)
    if item in (each.value for each in node.value):
        return text
    line = f"{' ' * node.start_mark.column}- {_scalar(item)}\n"
    return _appended(text, node, _scalar(item), line)


def _appended(text: str, node: yaml.CollectionNode, inline: str, lines: str) -> str:
    """`text` with one more member in a mapping or a list, as `inline` or as whole `lines`."""
    if node.flow_style and not node.value:
        return _spliced(text, node.start_mark.index + 1, inline)
    last = _last_member(node)
    if node.flow_style:
        return _spliced(text, last.end_mark.index, f", {inline}")
    while isinstance(last, yaml.CollectionNode) and not last.flow_style:
        last = _last_member(last)
    end = last.end_mark
    return _spliced(text, text.index("\n", end.index) + 1 if end.column else end.index, lines)


def _last_member(node: yaml.CollectionNode) -> yaml.Node:
    last: yaml.Node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    return last


def _in_place_of(text: str, node: yaml.Node, keys: Sequence[str], item: str) -> str:
    """For a key with nothing under it, one name in place of a list, or SQL in place of an entry."""
    if not isinstance(node, yaml.ScalarNode):
        raise ValueError("not a list")
    start, end, new = node.start_mark.index, node.end_mark.index, _flow(keys, item)
    if node.value in ("", "~", "null"):
        return text[:start] + " " * (start == end) + new + text[end:]
    old = _scalar(node.value.strip())
    new = f"{{sql: {old}, {new[1:]}" if keys else f"[{old}, {new[1:]}"
    return text[:start] + new + "\n" * (node.end_mark.column == 0) + text[end:]


def _spliced(text: str, place: int, new: str) -> str:
    return text[:place] + new + text[place:]


def _block(keys: Sequence[str], item: str, indent: int, *, nest: bool = True) -> str:
    start = f"{' ' * indent}{_scalar(keys[0])}:"
    if not nest:
        return f"{start} {_flow(keys[1:], item)}\n"
    if len(keys) == 1:
        return f"{start}\n{' ' * indent}  - {_scalar(item)}\n"
    return f"{start}\n{_block(keys[1:], item, indent + 2, nest=False)}"


def _flow(keys: Sequence[str], item: str) -> str:
    return f"{{{_scalar(keys[0])}: {_flow(keys[1:], item)}}}" if keys else f"[{_scalar(item)}]"


def _scalar(text: str) -> str:
    is_plain = _PLAIN.fullmatch(text) and yaml.safe_load(text) == text
    return text if is_plain else json.dumps(text, ensure_ascii=False)
