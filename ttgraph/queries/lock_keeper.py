"""What a run leaves in the lock file."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from ttgraph.queries.lock_entry import Entry, digest
from ttgraph.queries.lock_walk import Walk
from ttgraph.queries.lockfile import Contents, id_of

KEPT_SHORTCUTS = 32
"""A template is run with and without a period, and for other parameters, sources and users."""

Made = Sequence[tuple[str, Entry]]
"""New entries, each with its request's id."""


def merged(contents: Contents, made: Made, walk: Walk, approved: Collection[str] = ()) -> Contents:
    """`contents` with the entries that a run `made`, and without those that nothing needs.

    The walk saw an earlier state of the file. An entry that someone else has written since is
    theirs to keep, for it may be an approval; only those just `approved` replace it.
    """
    entries = dict(contents.entries)
    for request_id, entry in made:
        name = _name_for(request_id, entry, contents)
        if request_id in approved or entries.get(name) == walk.contents.entries.get(name):
            entries[name] = entry
    ids = [walk.id(request) for request in walk.requests.values()]
    shortcuts = _shortcuts(contents, walk.shortcut, ids)
    used = dict.fromkeys(name for names in shortcuts.values() for name in names)
    places = {name: place for place, name in enumerate(used)}
    texts = {request.text for request in walk.requests.values()}
    names = [n for n, entry in entries.items() if id_of(n) in used or _worth_keeping(entry, texts)]
    names.sort(key=lambda name: places.get(id_of(name), len(places)))
    older = contents.older and _still_wanted(contents.older, texts)
    return Contents({name: entries[name] for name in names}, shortcuts if names else {}, older)


def _name_for(request_id: str, entry: Entry, contents: Contents) -> str:
    """The id, or beside an entry that was made for others, the id with a suffix."""
    own = f"{request_id}-{digest(entry.made_for)[:4]}"
    first = contents.entries.get(request_id)
    is_free = first is None or first.made_for == entry.made_for
    return request_id if is_free and own not in contents.entries else own


def _shortcuts(contents: Contents, name: str, ids: Sequence[str]) -> dict[str, tuple[str, ...]]:
    layout = name.partition("-")[0]
    shortcuts = {key: value for key, value in contents.shortcuts.items() if key.startswith(layout)}
    shortcuts[name] = tuple(ids)
    return dict(list(shortcuts.items())[-KEPT_SHORTCUTS:])


def _worth_keeping(entry: Entry, texts: set[str]) -> bool:
    # A person's SQL is never thrown away, and what cost a review or a model call may be wanted
    # again when a heading is changed back.
    if entry.source == "person" or entry.edited:
        return True
    return entry.placeholder in texts and (entry.source == "model" or bool(entry.approved_by))


def _still_wanted(older: Contents, texts: set[str]) -> Contents | None:
    entries = {
        name: entry
        for name, entry in older.entries.items()
        if entry.placeholder in texts or _worth_keeping(entry, texts)
    }
    return replace(older, entries=entries) if entries else None
