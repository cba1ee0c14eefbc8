"""Chroma, embedded or as a server, behind one lock that holds across processes.

Embedded Chroma keeps its vectors in memory and does not notice another process. So a writer
leaves a new stamp beside the index, and a process that finds a stamp it does not know opens the
index again. The stamp is away during a write: an index found without one is not trusted.
"""

from __future__ import annotations

import os
import secrets
import shutil
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from ttgraph.errors import StoreError, TTGraphError
from ttgraph.storage import locked

if TYPE_CHECKING:
    from chromadb.api.models.Collection import Collection

FOLDER_NAME = "chroma"
SERVER_SECONDS = 30
_KNOCK_SECONDS = 3

# Chroma shares one engine among a process's clients of a folder, so we must share ours too.
_open: weakref.WeakValueDictionary[tuple[Path, str | None], Chroma] = weakref.WeakValueDictionary()
_opening = threading.Lock()
_started_in: set[int] = set()


def open_chroma(folder: Path, server: str | None) -> Chroma:
    """This process's one way into the index of `folder`."""
    with _opening:
        return _open.setdefault((folder, server), Chroma(folder, server))


class Chroma:
    """Collections of ids and vectors. No text and no user's name goes into them."""

    def __init__(self, folder: Path, server: str | None) -> None:
        self._folder, self._server = folder / FOLDER_NAME, server
        self._stamp_file = self._folder / "stamp"
        self._lock = threading.Lock()
        self._stamp = ""
        self._client: Any = None
        self._release: Any = None
        self._collections: dict[str, Collection] = {}
        self.checked: dict[str, int] = {}
        """The revision that each open collection is known to have reached."""

    @contextmanager
    def session(self) -> Iterator[None]:
        """The sole use of the index. Whatever Chroma raises comes out as a StoreError."""
        if not self._server and _started_in - {os.getpid()}:
            # Chroma's threads do not survive a fork, and a call would wait for them for ever.
            raise StoreError(
                "This process was forked after Chroma had started.",
                "Fork before the first recall, spawn instead, or set memory.server.",
            )
        with self._lock, locked(self._folder.with_name(".chroma.lock")):
            try:
                self._connect()
                yield
            except TTGraphError:
                self._disconnect()
                raise
            except BaseException as error:  # Chroma's own, its transport's, or a Rust panic.
                if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
                    raise
                self._disconnect()
                if not self._server:
                    self._stamp_file.unlink(missing_ok=True)
                cause = " ".join(str(error).split()).rstrip(".")[:200] or type(error).__name__
                raise StoreError(
                    f"Chroma at {self._server or self._folder} failed: {cause}.",
                    "Start the server." if self._server else "Check the free space there.",
                ) from None

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Inside a session, surrounds a write."""
        self._stamp_file.unlink(missing_ok=True)
        yield
        self._leave_stamp()

    def collection(self, name: str) -> Collection:
        if name not in self._collections:
            from chromadb.errors import NotFoundError

            try:
                found = self._client.get_collection(name, embedding_function=None)
            except NotFoundError:
                with self.changing():
                    found = self._client.create_collection(
                        name, configuration={"hnsw": {"space": "cosine"}}, embedding_function=None
                    )
            self._collections[name] = found
        return self._collections[name]

    def drop(self, prefix: str) -> None:
        """Inside a session, delete the collections whose names start with `prefix`."""
        with self.changing():
            for collection in self._client.list_collections():
                if collection.name.startswith(prefix):
                    self._client.delete_collection(collection.name)
                    self._collections.pop(collection.name, None)
                    self.checked.pop(collection.name, None)

    def erase(self) -> None:
        """Delete the embedded index's files, which needs no Chroma that can read them."""
        with self._lock, locked(self._folder.with_name(".chroma.lock")):
            self._disconnect()
            shutil.rmtree(self._folder, ignore_errors=True)

    def close(self) -> None:
        """Let go of the files. The next session opens them again."""
        with self._lock:
            self._disconnect()

    def _connect(self) -> None:
        stamp = self._stamp_file.read_text() if self._stamp_file.is_file() else ""
        if self._client and stamp and stamp == self._stamp:
            return
        self._disconnect()
        if not stamp:
            shutil.rmtree(self._folder, ignore_errors=True)
            self._folder.mkdir(exist_ok=True)
        self._client = _server_client(self._server) if self._server else _client(self._folder)
        self._release = weakref.finalize(self, _close, self._client, os.getpid())
        self._stamp = stamp
        if not stamp:
            self._leave_stamp()

    def _disconnect(self) -> None:
        self._collections.clear()
        self.checked.clear()
        if self._client:
            self._client = None
            self._release()

    def _leave_stamp(self) -> None:
        self._stamp = secrets.token_hex(8)
        self._stamp_file.write_text(self._stamp)


def _close(client: Any, owner: int) -> None:
    if os.getpid() == owner:
        client.close()


def _settings() -> Any:
    from chromadb.config import Settings

    # A host's .env file and variables are meant for its own Chroma, not for this one.
    return Settings(
        _env_file=None,  # type: ignore[call-arg]
        anonymized_telemetry=False,
        chroma_otel_collection_endpoint="",
        chroma_api_impl="chromadb.api.rust.RustBindingsAPI",
        chroma_server_host=None,
        chroma_server_http_port=None,
    )


def _client(folder: Path) -> Any:
    import chromadb
    from chromadb.api.shared_system_client import SharedSystemClient

    _started_in.add(os.getpid())
    try:
        return chromadb.PersistentClient(folder, _settings())
    except BaseException:
        # Chroma would hand the engine that failed to start to every later client.
        SharedSystemClient._identifier_to_system.pop(str(folder), None)
        raise


def _server_client(url: str) -> Any:
    import chromadb
    import httpx

    # Chroma's client has no timeout, and calls the server as soon as it is made.
    httpx.get(f"{url.rstrip('/')}/api/v2/heartbeat", timeout=_KNOCK_SECONDS).raise_for_status()
    parts = urlsplit(url)
    secure = parts.scheme == "https"
    port = parts.port or (443 if secure else 80)
    client: Any = chromadb.HttpClient(parts.hostname or "", port, secure, settings=_settings())
    client._server._session.timeout = SERVER_SECONDS
    return client
