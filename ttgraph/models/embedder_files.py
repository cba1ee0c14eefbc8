"""Finding an ONNX embedder's files: in a folder, in the hub's cache, or on the hub once."""

import re
import threading
from pathlib import Path

from ttgraph.errors import InputError, ModelUnavailable

REACH_SECONDS = 3
_FILES = ("onnx/model.onnx", "tokenizer.json")
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_FIX = "Connect once, or set memory.embedder to a folder with model.onnx and tokenizer.json."


def model_files(spec: str) -> tuple[Path, Path]:
    """The model and its tokenizer. A copy on this machine is used with no network call."""
    folder = Path(spec).expanduser()
    if folder.is_dir():
        return _in_folder(folder)
    if not _HUB_NAME.fullmatch(spec):
        raise InputError(
            f"The embedder {spec!r} is neither a folder nor a hub model's name.",
            "Give a folder, OWNER/MODEL, ollama:NAME or none.",
        )
    from huggingface_hub import try_to_load_from_cache

    model, tokenizer = (try_to_load_from_cache(spec, name) for name in _FILES)
    if isinstance(model, str) and isinstance(tokenizer, str):
        return Path(model), Path(tokenizer)
    return _download(spec)


def _in_folder(folder: Path) -> tuple[Path, Path]:
    tokenizer = folder / "tokenizer.json"
    for model in (folder / "model.onnx", folder / "onnx" / "model.onnx"):
        if model.is_file() and tokenizer.is_file():
            return model, tokenizer
    raise InputError(
        f"The embedder's folder {folder} lacks model.onnx or tokenizer.json.", "Put both there."
    )


def _download(name: str) -> tuple[Path, Path]:
    from huggingface_hub import constants, hf_hub_download

    # Otherwise the client reports what else is installed and which program runs it.
    constants.HF_HUB_DISABLE_TELEMETRY = True
    if constants.HF_HUB_OFFLINE or not _answers(constants.ENDPOINT):
        raise ModelUnavailable(
            f"There is no copy of the embedder {name} here, and the hub cannot be reached.", _FIX
        )
    try:
        model, tokenizer = (Path(hf_hub_download(name, file)) for file in _FILES)
    except Exception as error:  # The client raises its own errors, its transport's and the disk's.
        raise ModelUnavailable(
            f"The embedder {name} could not be downloaded ({type(error).__name__}).", _FIX
        ) from None
    return model, tokenizer


def _answers(endpoint: str) -> bool:
    """Whether the hub is there. Its client would retry for minutes before it said no."""
    from huggingface_hub import get_session

    answered = threading.Event()

    def knock() -> None:
        try:
            get_session().head(endpoint, timeout=REACH_SECONDS, follow_redirects=False)
        except Exception:  # Whatever the transport raised, the answer is no.
            return
        answered.set()

    # A name lookup ignores the timeout, so the wait is bounded from outside.
    thread = threading.Thread(target=knock, daemon=True)
    thread.start()
    thread.join(REACH_SECONDS)
    return answered.is_set()
