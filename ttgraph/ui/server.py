"""The web server: Gradio behind the gate, beside the routes for a browser's own files."""

import asyncio
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

import gradio as gr
import uvicorn
from fastapi import FastAPI, Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.types import ASGIApp

from ttgraph.errors import TTGraphError
from ttgraph.ui.gate import Gate, read_body
from ttgraph.ui.page import build_page
from ttgraph.ui.site import Site

_FONTS = ["system-ui", "Segoe UI", "Noto Sans", "PingFang SC", "Microsoft YaHei", "sans-serif"]
_OUTPUT_HEADERS = {
    # A template may hold HTML of its own, which must run nothing and fetch nothing.
    "content-security-policy": (
        "sandbox allow-same-origin; default-src 'none'; img-src data:; "
        "style-src 'unsafe-inline'; frame-ancestors 'self'"
    ),
    "cache-control": "private, no-cache",
}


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
    _add_file_routes(app, site)
    gr.mount_gradio_app(
        app,
        build_page(site),
        "/",
        footer_links=[],
        run_history=False,
        show_error=False,
        ssr_mode=False,
        enable_monitoring=False,
        mcp_server=False,
        theme=_theme(),
        css=(Path(__file__).parent / "views" / "page.css").read_text(encoding="utf-8"),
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


def _add_file_routes(app: FastAPI, site: Site) -> None:
    @app.put("/upload")
    async def upload(name: str, request: Request) -> Response:
        limit = site.agent.settings.documents.max_template_bytes
        content = await read_body(request, limit)
        if content is None:
            return PlainTextResponse(f"A template may have {limit:,} bytes at most.", 413)
        try:
            await asyncio.to_thread(site.visit(request).upload, name, content)
        except TTGraphError as error:
            return PlainTextResponse(str(error), 400)
        return PlainTextResponse("")

    @app.get("/outputs/{key}")
    def output(key: str, request: Request, shown: bool = False) -> Response:
        path = site.visit(request).outputs.get(key)
        if path is None or not path.is_file():
            return PlainTextResponse("This browser has no such file.", 404)
        return FileResponse(
            path,
            headers=_OUTPUT_HEADERS,
            filename=path.name,
            content_disposition_type="inline" if shown else "attachment",
        )
