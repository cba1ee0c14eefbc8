"""A model's own tokenizer, rebuilt from the vocabulary that Ollama serves."""

import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ttgraph.errors import StoreError
from ttgraph.models.tokens import remembered
from ttgraph.storage import write_atomically

FORMAT_VERSION = 1

_GPT2 = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)"
_ENDING = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)"
_LEAD = r"[^\r\n\p{L}\p{N}]?"
_SPACES = r"\s*[\r\n]+|\s+(?!\S)|\s+"
_SIGNS = r" ?[^\s\p{L}\p{N}]+"
_UPPER, _LOWER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]", r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_CASED = rf"{_LEAD}(?:{_UPPER}*{_LOWER}+|{_UPPER}+{_LOWER}*)"
_LLAMA3 = rf"{_ENDING}|{_LEAD}\p{{L}}+|\p{{N}}{{1,3}}|{_SIGNS}[\r\n]*|{_SPACES}"
_QWEN2 = rf"{_ENDING}|{_LEAD}\p{{L}}+|\p{{N}}|{_SIGNS}[\r\n]*|{_SPACES}"
_QWEN35 = (
    rf"{_ENDING}|{_LEAD}[\p{{L}}\p{{M}}]+|\p{{N}}| ?[^\s\p{{L}}\p{{M}}\p{{N}}]+[\r\n]*|{_SPACES}"
)
_GPT4O = rf"{_CASED}{_ENDING}?|\p{{N}}{{1,3}}|{_SIGNS}[\r\n/]*|{_SPACES}"
_TEKKEN = rf"{_CASED}|\p{{N}}|{_SIGNS}[\r\n/]*|{_SPACES}"

# How text is split before the merges, by the name in `tokenizer.ggml.pre`.
_SPLITS: dict[str, list[str]] = {
    "default": [r"[\p{P}\$\+<=>\^~\|]+", _GPT2, r"\p{N}+", "[0-9][0-9][0-9]"],
    **{name: [_GPT2] for name in ("gpt-2", "phi-2", "mpt", "olmo")},
    **{name: [r"\p{N}", _GPT2] for name in ("smollm", "starcoder", "refact", "command-r")},
    **{name: [_LLAMA3] for name in ("llama-bpe", "llama3", "falcon3", "dbrx", "smaug-bpe", "glm4")},
    **{name: [_QWEN2] for name in ("qwen2", "deepseek-r1-qwen", "stablelm2")},
    **{name: [_GPT4O] for name in ("gpt-4o", "llama4")},
    "qwen35": [_QWEN35],
    "tekken": [_TEKKEN],
}
# Ollama runs these architectures itself, and splits by them whatever the file says.
_BY_ARCHITECTURE = {
    "qwen3": "qwen2",
    "qwen3moe": "qwen2",
    "qwen3vl": "qwen2",
    "qwen25vl": "qwen2",
    "gptoss": "gpt-4o",
    "llama4": "llama4",
    "mistral3": "tekken",
}
_WHOLE_WORDS_FIRST = ("llama-bpe", "llama3", "falcon3", "tekken")
_SPECIAL_TYPES = (2, 3, 4)  # unknown, control and user-defined
_in_memory: dict[str, "Vocabulary | None"] = {}


class Vocabulary:
    """Counts tokens as the model's server does."""

    def __init__(self, recipe: Mapping[str, Any]) -> None:
        from tokenizers import AddedToken, Regex, Tokenizer, models, pre_tokenizers

        tokens = {token: number for number, token in enumerate(recipe["tokens"])}
        pairs = [tuple(merge.split(" ", 1)) for merge in recipe["merges"]]
        merges = [(a, b) for a, b in pairs if a in tokens and b in tokens and a + b in tokens]
        whole_words = recipe["split"] in _WHOLE_WORDS_FIRST
        tokenizer = Tokenizer(
            models.BPE(tokens, merges, byte_level=True, ignore_merges=whole_words)
        )
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
            [pre_tokenizers.Split(Regex(pattern)) for pattern in _SPLITS[recipe["split"]]]
        )
        tokenizer.add_special_tokens([AddedToken(token) for token in recipe["special"]])
        self._tokenizer = tokenizer.compile()
        self.added: int = recipe["added"]
        """The tokens that the server puts round a whole prompt."""
        self.count = remembered(self._count)

    def _count(self, text: str) -> int:
        whole = text.encode(errors="replace").decode()
        return len(self._tokenizer.encode(whole, add_special_tokens=False).ids)


def load_vocabulary(
    digest: str, cache: Path | None, model_info: Callable[[], Mapping[str, Any]]
) -> Vocabulary | None:
    """The tokenizer of the model with `digest`, or None if it is of a kind we cannot rebuild."""
    if not re.fullmatch(r"[\w-]+", digest):
        return _from_file(None, model_info)
    if cache:
        return _from_file(cache / "tokenizers" / f"{digest}.json", model_info)
    if digest not in _in_memory:
        _in_memory[digest] = _from_file(None, model_info)
    return _in_memory[digest]


def _from_file(path: Path | None, model_info: Callable[[], Mapping[str, Any]]) -> Vocabulary | None:
    if path:
        # The file is only a cache: a damaged one, or another release's, is made again.
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            recipe = json.loads(path.read_bytes())
            if recipe["version"] == FORMAT_VERSION:
                return Vocabulary(recipe)
    try:
        recipe = _recipe(model_info())
        vocabulary = Vocabulary(recipe)
    except (ValueError, LookupError, TypeError):
        return None
    if path:
        with suppress(StoreError):
            write_atomically(path, json.dumps(recipe))
    return vocabulary


def split_of(info: Mapping[str, Any]) -> str | None:
    """How a model with these details splits text, if its tokenizer can be rebuilt."""
    split = _BY_ARCHITECTURE.get(info.get("general.architecture", ""))
    split = split or info.get("tokenizer.ggml.pre") or "default"
    return split if info.get("tokenizer.ggml.model") == "gpt2" and split in _SPLITS else None


def _recipe(info: Mapping[str, Any]) -> dict[str, Any]:
    split, tokens = split_of(info), info["tokenizer.ggml.tokens"]
    types = info["tokenizer.ggml.token_type"]
    opens = info.get("tokenizer.ggml.add_bos_token", split in _WHOLE_WORDS_FIRST)
    return {
        "version": FORMAT_VERSION,
        "split": split,
        "added": int(opens) + int(info.get("tokenizer.ggml.add_eos_token", False)),
        "special": [t for t, kind in zip(tokens, types, strict=True) if kind in _SPECIAL_TYPES],
        "tokens": tokens,
        "merges": info["tokenizer.ggml.merges"],
    }
