"""The web server: Gradio behind the gate, beside the routes for a browser's own files."""

import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import gradio as gr
import uvicorn
from fastapi import FastAPI
from starlette.types import ASGIApp

from ttgraph.ui.files import add_file_routes
from ttgraph.ui.gate import Gate
from ttgraph.ui.page import Page
from ttgraph.ui.rendering import VIEWS
from ttgraph.ui.site import Site

_FONTS = ["system-ui", "Segoe UI", "Noto Sans", "PingFang SC", "Microsoft YaHei", "sans-serif"]


def serve(
    site: Site, listener: socket.socket, password: str | None, ready: Callable[[], None]
) -> None:
    """Serve until a signal comes."""
    app = application(site, password, listener.getsockname()[1], ready)
    # Browsers hold their event streams open, so a stop does not wait for them.
    config = uvicorn.Config(app, log_level="critical", timeout_graceful_shutdown=0)
    uvicorn.Server(config).run([listener])


def application(site: Site, password: str | None, port: int, ready: Callable[[], None]) -> ASGIApp:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        ready()
        yield

    app = FastAPI(lifespan=lifespan, openapi_url=None)
    add_file_routes(app, site)
    gr.mount_gradio_app(
        app,
        Page(site).blocks,
        "/",
        footer_links=[],
        run_history=False,
        show_error=False,
        ssr_mode=False,
        enable_monitoring=False,
        mcp_server=False,
        theme=_theme(),
        css=(VIEWS / "page.css").read_text(encoding="utf-8"),
    )
    return Gate(app, password, port)


def _theme() -> gr.Theme:
    """With the machine's own fonts, and hints dark enough to read."""
    mono = ["ui-monospace", "Consolas", "monospace"]
    theme = gr.themes.Default(primary_hue="blue", font=_FONTS, font_mono=mono)
    return theme.set(
        body_text_color_subdued="*neutral_500",
        input_placeholder_color="*neutral_500",
        block_title_text_color="*body_text_color",
    )
