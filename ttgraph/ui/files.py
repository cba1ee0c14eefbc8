"""The routes for a user's own files. The page gives out no others."""

import asyncio
from pathlib import Path
from urllib.parse import quote

from fastapi import FastAPI, Request
from starlette.responses import FileResponse, PlainTextResponse, Response

from ttgraph.errors import TTGraphError
from ttgraph.graph import Desk
from ttgraph.logs import redact
from ttgraph.ui.gate import read_body
from ttgraph.ui.site import Site

_HEADERS = {
    # A template may hold HTML of its own, which must run nothing and fetch nothing.
    "content-security-policy": (
        "sandbox allow-same-origin; default-src 'none'; img-src data:; "
        "style-src 'unsafe-inline'; frame-ancestors 'self'"
    ),
    "cache-control": "private, no-cache",
}


def add_file_routes(app: FastAPI, site: Site) -> None:
    @app.put("/upload")
    async def upload(name: str, request: Request) -> Response:
        limit = site.agent.settings.documents.max_template_bytes
        content = await read_body(request, limit)
        if content is None:
            return PlainTextResponse(f"A template may have {limit:,} bytes at most.", 413)
        try:
            await asyncio.to_thread(site.visit(request).desk.templates.upload, name, content)
        except TTGraphError as error:
            return PlainTextResponse(str(error), 400)
        return PlainTextResponse("")

    @app.get("/outputs/{key}")
    def output(key: str, request: Request, shown: bool = False) -> Response:
        kind, _, name = key.partition("-")
        desk = site.visit(request).desk
        try:
            if kind == "table":
                return _table(desk, Path(name))
            path, file_name = _file(desk, kind, name)
        except TTGraphError as error:
            return PlainTextResponse(desk.without_paths(redact(str(error))), 404)
        if path is None or not path.is_file():
            return PlainTextResponse("You have no such file.", 404)
        disposition = "inline" if shown else "attachment"
        return FileResponse(
            path, headers=_HEADERS, filename=file_name, content_disposition_type=disposition
        )


def _table(desk: Desk, name: Path) -> Response:
    file_name, content = desk.conversations.table(name.stem, name.suffix)
    disposition = {"content-disposition": f"attachment; filename*=utf-8''{quote(file_name)}"}
    return Response(content, headers=_HEADERS | disposition, media_type="application/octet-stream")


def _file(desk: Desk, kind: str, name: str) -> tuple[Path | None, str]:
    """The file that a key names, and the name that it is downloaded under."""
    owner, dot, rest = name.partition(".")
    if kind == "report" and dot + rest in (kept := desk.reports.get(owner)).suffixes:
        return desk.reports.path(owner, dot + rest), kept.file_name(dot + rest)
    if kind == "answer":
        return desk.conversations.file(owner, rest), rest
    if kind == "upload":
        return desk.templates.uploaded(name), name
    if kind == "commented":
        return desk.templates.commented(name), f"checked-{name}"
    return None, ""
