"""What a run leaves in the lock file."""

from collections.abc import Mapping, Sequence

from ttgraph.queries.lock_entry import Entry
from ttgraph.queries.lockfile import Contents
from ttgraph.reading import Request

KEPT_SHORTCUTS = 4
"""A template is run with and without a period, and with other parameters or definitions."""


def merged(
    contents: Contents,
    made: Mapping[str, Entry],
    seen: Contents,
    shortcut: tuple[str, Sequence[str]],
    requests: Sequence[Request],
    approved: str | None,
) -> Contents:
    """`contents` with the entries that a run `made`, and without those that nothing needs.

    The run had `seen` an earlier state of the file. An entry that someone else has written since
    is theirs to keep, for it may be an approval; only the one just `approved` replaces it.
    """
    entries = dict(contents.entries)
    for name, entry in made.items():
        if name == approved or entries.get(name) == seen.entries.get(name):
            entries[name] = entry
    shortcuts = _shortcuts(contents.shortcuts, *shortcut)
    in_use = dict.fromkeys(name for ids in shortcuts.values() for name in ids)
    texts = {request.text for request in requests}
    spare = [name for name, entry in entries.items() if _worth_keeping(entry, texts)]
    kept = {name: entries[name] for name in [*in_use, *spare] if name in entries}
    return Contents(kept, shortcuts) if kept else Contents()


def _shortcuts(
    old: Mapping[str, tuple[str, ...]], name: str, ids: Sequence[str]
) -> dict[str, tuple[str, ...]]:
    layout = name.partition("-")[0]
    shortcuts = {key: value for key, value in old.items() if key.startswith(layout)}
    shortcuts[name] = tuple(ids)
    return dict(list(shortcuts.items())[-KEPT_SHORTCUTS:])


def _worth_keeping(entry: Entry, texts: set[str]) -> bool:
    # A person's SQL is never thrown away, and what cost a review or a model call may be wanted
    # again when a heading is changed back.
    if entry.source == "person" or entry.edited:
        return True
    return entry.placeholder in texts and (entry.source == "model" or bool(entry.approved_by))
