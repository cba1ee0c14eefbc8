"""A sentence model on onnxruntime, with mean pooling."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer, Truncation

from ttgraph.errors import ModelUnavailable

MAX_TOKENS = 256
"""MiniLM was trained on no more. Keywords still cover the whole of a longer text."""
_MAX_CHARACTERS = 16 * MAX_TOKENS
_BATCH_TOKENS = 1024


class OnnxEmbedder:
    """One session, which any number of threads may call."""

    def __init__(self, identity: str, model: Path, tokenizer: Path) -> None:
        self.identity = identity
        try:
            self._tokenizer = Tokenizer.from_file(tokenizer).compile()
            self._session = _open_session(model)
        except Exception:  # Both libraries raise plain exceptions for a damaged file.
            raise ModelUnavailable(
                f"The embedder's files in {tokenizer.parent} cannot be loaded.",
                "Delete them, and fetch them again.",
            ) from None
        self._inputs = [given.name for given in self._session.get_inputs()]

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        encodings = [self._encode(text) for text in texts]
        rows: dict[int, NDArray[np.float32]] = {}
        for batch in _batches(encodings):
            rows.update(zip(batch, self._run([encodings[n] for n in batch]), strict=True))
        return np.array([rows[n] for n in range(len(texts))], np.float32, ndmin=2)[: len(texts)]

    def embed_query(self, text: str) -> NDArray[np.float32]:
        vector: NDArray[np.float32] = self._run([self._encode(text)])[0]
        return vector

    def _encode(self, text: str) -> Encoding:
        readable = text[:_MAX_CHARACTERS].encode(errors="replace").decode()
        return self._tokenizer.encode(readable, padding=None, truncation=Truncation(MAX_TOKENS))

    def _run(self, encodings: Sequence[Encoding]) -> NDArray[np.float32]:
        ids = np.zeros((len(encodings), max(map(len, encodings))), np.int64)
        mask = np.zeros_like(ids)
        for row, encoding in enumerate(encodings):
            ids[row, : len(encoding)] = encoding.ids
            mask[row, : len(encoding)] = 1
        feed = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, {name: feed[name] for name in self._inputs})[0]
        if states.ndim == 3:
            states = (mask[:, None, :].astype(np.float32) @ states)[:, 0]
        unit: NDArray[np.float32] = states / np.linalg.norm(states, axis=1, keepdims=True)
        return unit


def _batches(encodings: Sequence[Encoding]) -> Iterator[list[int]]:
    """Texts of like length go together, so that little time is spent on padding."""
    batch: list[int] = []
    for number in sorted(range(len(encodings)), key=lambda n: len(encodings[n])):
        if batch and (len(batch) + 1) * len(encodings[number]) > _BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(number)
    if batch:
        yield batch


def _open_session(model: Path) -> Any:
    # The variable is read on import, and stops the uploader and the device id from being made.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    threads = os.environ.get("OMP_NUM_THREADS", "")
    options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0
    # Waiting threads would otherwise spin, and take the processor from a local chat model.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])
