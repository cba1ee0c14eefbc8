"""Which tools change things."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from ttgraph.language import stem, words
from ttgraph.settings import ToolSettings
from ttgraph.tools.schemas import is_identifier, types_of
from ttgraph.tools.tool import Listing
from ttgraph.tools.vocabulary import spaced, word_set


def is_listed(patterns: Iterable[str], provider: str, name: str) -> bool:
    """Whether a setting names the tool, as `name` or as `provider.name`."""
    names = (name, f"{provider}.{name}") if provider else (name,)
    return any(fnmatchcase(each, pattern) for pattern in patterns for each in names)


def changes_things(tool: Listing, provider: str, settings: ToolSettings) -> bool:
    """The settings decide, then the tool's own mark, then its words."""
    if is_listed(settings.changes, provider, tool.name):
        return True
    if is_listed(settings.read_only, provider, tool.name):
        return False
    if tool.read_only is not None:
        return not tool.read_only
    name = words(spaced(tool.name))
    if _name_says_change(name, tool) or _description_says_change(tool.description):
        return True
    # The host wrote its own tools and can mark them. Of a remote one we know nothing.
    return bool(provider) and not word_set("reading_verbs").intersection(name[:1])


def _name_says_change(name: list[str], tool: Listing) -> bool:
    reading, changing = word_set("reading_verbs"), word_set("changing_verbs")
    if reading.intersection(name[:1]) and not word_set("joining").intersection(name):
        return False
    if changing.intersection(name):
        return True
    only_reads = (reading | word_set("reading_nouns")).intersection(name[-1:])
    if only_reads or not word_set("verbs_or_nouns").intersection(name):
        return False
    return not (word_set("sums").issuperset(name) and _takes_only_numbers(tool))


def _description_says_change(description: str) -> bool:
    opening = words(description[:80])[:1]
    return any(stem(word) in map(stem, word_set("changing_verbs")) for word in opening)


def _takes_only_numbers(tool: Listing) -> bool:
    return not any(
        is_identifier(name) or types_of(schema) & {"string", "object"}
        for name, schema in tool.parameters["properties"].items()
    )
