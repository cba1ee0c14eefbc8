"""Turning text into vectors, with an ONNX model, Ollama or any LangChain embedder."""

from __future__ import annotations

import threading
import warnings
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from ttgraph.errors import InputError, ModelError, ModelUnavailable, TTGraphError
from ttgraph.logs import get_logger, redact
from ttgraph.settings import DEFAULT_EMBEDDER, Settings

if TYPE_CHECKING:
    import numpy as np
    from langchain_core.embeddings import Embeddings
    from numpy.typing import NDArray

    Vectors = NDArray[np.float32]

DEFAULT = DEFAULT_EMBEDDER
OLLAMA_SECONDS = 120

_opening = threading.Lock()
_log = get_logger(__name__)


class Embedder(Protocol):
    """Gives vectors of length 1, so that a dot product is a cosine."""

    identity: str
    """The model's name, for people and for the store's record."""

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One row for each text."""

    def embed_query(self, text: str) -> Vectors:
        """One vector. Some models embed a question differently from what answers it."""


def open_embedder(spec: str | Path | Embeddings | Embedder | None = DEFAULT) -> Embedder | None:
    """The embedder that `spec` names: a hub model, a folder, `ollama:NAME`, or an object.

    None means keywords only: it was asked for (`none`), or the model cannot be had, which is
    said once. A named model is loaded once in a process.
    """
    if spec is None:
        return None
    if isinstance(spec, str | Path):
        with _opening:
            return _open_named(str(spec))
    if hasattr(spec, "embed_documents"):
        return LangChainEmbedder(spec)  # type: ignore[arg-type]
    if hasattr(spec, "identity"):
        return spec
    raise InputError(
        f"A {type(spec).__name__} is not an embedder.",
        "Give a hub model's name, a folder, ollama:NAME or a LangChain Embeddings object.",
    )


def embedder_of(settings: Settings) -> str:
    """The embedder that the settings name. One on Ollama is looked for where chat models are."""
    spec, host = settings.memory.embedder, settings.llm.host
    return f"{spec}@{host}" if host and spec.startswith("ollama:") and "@" not in spec else spec


def without_host(spec: str) -> str:
    """An embedder's identity: `ollama:NAME@HOST` is the same model on any host."""
    return spec.partition("@")[0] if spec.startswith("ollama:") else spec


def say_keywords_only(cause: TTGraphError) -> None:
    """Tell the user, who may have set up no logging, that matching has become weaker."""
    _log.info("keywords_only", cause=cause.cause)
    warnings.warn(
        f"{cause.cause} Text is matched by keywords only. {cause.fix}", RuntimeWarning, stacklevel=2
    )


@cache
def _open_named(spec: str) -> Embedder | None:
    if spec.lower() == "none":
        return None
    try:
        if spec.startswith("ollama:"):
            return _open_ollama(spec)
        from ttgraph.models.embedder_files import model_files
        from ttgraph.models.embedder_onnx import OnnxEmbedder

        return OnnxEmbedder(spec, *model_files(spec))
    except ModelError as error:
        say_keywords_only(error)
        return None


def _open_ollama(spec: str) -> Embedder:
    from langchain_ollama import OllamaEmbeddings

    from ttgraph.models.ollama_server import OllamaServer

    name, _, host = spec.removeprefix("ollama:").partition("@")
    model = OllamaEmbeddings(
        model=name, base_url=OllamaServer(host).url, client_kwargs={"timeout": OLLAMA_SECONDS}
    )
    fix = f"Start Ollama, and run `ollama pull {name}`."
    embedder = LangChainEmbedder(model, without_host(spec), fix)
    embedder.embed_query("ready")
    return embedder


class LangChainEmbedder:
    """Any LangChain `Embeddings`, with its vectors checked and scaled to length 1."""

    def __init__(self, model: Embeddings, identity: str = "", fix: str = "Check it.") -> None:
        name = getattr(model, "model", None) or getattr(model, "model_name", None)
        kind = type(model).__name__
        self.identity = identity or (f"{kind}:{name}" if isinstance(name, str) else kind)
        self._model = model
        self._fix = fix

    def embed(self, texts: Sequence[str]) -> Vectors:
        return self._unit_rows(lambda: self._model.embed_documents(list(texts)), len(texts))

    def embed_query(self, text: str) -> Vectors:
        vector: Vectors = self._unit_rows(lambda: [self._model.embed_query(text)], 1)[0]
        return vector

    def _unit_rows(self, call: Callable[[], Any], count: int) -> Vectors:
        import numpy as np

        if not count:
            return np.zeros((0, 0), np.float32)
        try:
            vectors = np.asarray(call(), np.float32)
        except Exception as error:  # Each provider has errors of its own.
            cause = redact(" ".join(str(error).split())).rstrip(".")[:200]
            raise ModelUnavailable(
                f"The embedder {self.identity} failed: {cause}.", self._fix
            ) from None
        if vectors.ndim != 2 or len(vectors) != count or not np.isfinite(vectors).all():
            raise ModelError(
                f"The embedder {self.identity} did not give one vector for each text.", self._fix
            )
        unit: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
        return unit
