"""Showing what went into each prompt: in the log, and as a tree for a person."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from textwrap import indent

from ttgraph.context.frames import Frame, PromptRecord
from ttgraph.logs import get_logger, redact
from ttgraph.settings import ContextSettings

_log = get_logger("ttgraph.context")


def log_prompt(record: PromptRecord, settings: ContextSettings) -> None:
    """Log an assembly. The prompt holds users' words, so only the debug level has it."""
    fields = asdict(record)
    prompt = fields.pop("prompt")
    _log.info("prompt_assembled", **fields)
    _log.debug("prompt_text", frame=record.frame, turn=record.turn, prompt=prompt)
    if record.tokens > settings.warn_tokens:
        _log.warning(
            "prompt_large",
            turn=record.turn,
            depth=record.depth,
            tokens=record.tokens,
            warn_tokens=settings.warn_tokens,
        )


def explain(frames: Iterable[Frame], records: Iterable[PromptRecord]) -> str:
    """A run's tree of frames, then each prompt with the priority, size and fate of its parts."""
    kept = list(records)
    sections = ["\n".join(["Frames", *_tree(list(frames), kept)])]
    sections += [_section(number, record) for number, record in enumerate(kept, 1)]
    return redact("\n\n".join(sections if kept else [*sections, "No prompt was built."]))


def _tree(frames: list[Frame], records: list[PromptRecord]) -> Iterator[str]:
    known = {frame.id: frame for frame in frames}
    below: defaultdict[str | None, list[Frame]] = defaultdict(list)
    for frame in sorted(known.values(), key=lambda frame: -frame.turn):
        below[frame.parent if frame.parent in known else None].append(frame)
    prompts = defaultdict(list)
    for number, record in enumerate(records, 1):
        prompts[record.frame].append(f", prompt {number}: {record.tokens:,} tokens")
    waiting = [(frame, 1) for frame in below[None]]
    while waiting:
        frame, level = waiting.pop()
        place = f"turn {frame.turn}, depth {frame.depth}{''.join(prompts[frame.id])}"
        yield f"{'  ' * level}{frame.stage} ({place}){f': {frame.label}' * bool(frame.label)}"
        waiting += [(child, level + 1) for child in below[frame.id]]


def _section(number: int, record: PromptRecord) -> str:
    facts = [
        f"{record.tokens:,} of {record.budget:,} tokens",
        "exact" if record.exact else "estimated",
        "sent" if record.sent else "not sent",
    ]
    if record.server_tokens is not None:
        facts.append(f"the server counted {record.server_tokens:,}")
    place = f"{record.stage}, turn {record.turn}, depth {record.depth}"
    width = max((len(part.name) for part in record.components), default=0)
    lines = [
        f"Prompt {number} ({place}): {', '.join(facts)}",
        *(
            f"  {part.name:<{width}}  {part.priority:<8}  {part.tokens:>6,}  {part.fate}"
            for part in record.components
        ),
        f"  Failed: {record.error}" if record.error else "",
        indent(record.prompt, "  | ", lambda _: True),
    ]
    return "\n".join(filter(None, lines))
