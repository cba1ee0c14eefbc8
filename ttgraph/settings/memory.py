"""Settings: storing, scoring and selecting memories."""

from ttgraph.settings.section import Section

DEFAULT_EMBEDDER = "Xenova/all-MiniLM-L6-v2"


class MemorySettings(Section):
    """Storing, scoring and selecting memories."""

    embedder: str = DEFAULT_EMBEDDER
    """An ONNX model on the Hugging Face hub, a folder that holds one, `ollama:NAME` or `none`."""
