"""Progress, as events on LangGraph's `custom` stream."""

from langgraph.config import get_stream_writer

EVENT_KEY = "ttgraph"


def report_progress(
    stage: str, done: int | None = None, total: int | None = None, text: str = ""
) -> None:
    get_stream_writer()({EVENT_KEY: {"stage": stage, "done": done, "total": total, "text": text}})
