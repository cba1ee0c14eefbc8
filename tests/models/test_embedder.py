import json
import os
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
from langchain_core.embeddings import DeterministicFakeEmbedding

from ttgraph.errors import InputError
from ttgraph.models.embedder import open_embedder
from ttgraph.models.embedder_files import model_files


def test_minilm_gives_unit_vectors_whatever_the_batch(embedder_model):
    embedder = open_embedder(embedder_model)
    vectors = embedder.embed(["tax law " * 900, "a cat", "", "a kitten \ud800"])
    assert vectors.dtype == np.float32
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert vectors[1] @ vectors[3] > 0.5 > vectors[1] @ vectors[0]
    assert embedder.embed_query("a cat") == pytest.approx(vectors[1], abs=1e-5)
    assert open_embedder(embedder_model) is embedder


def test_a_cached_copy_or_a_folder_opens_with_no_network(embedder_model, tmp_path, monkeypatch):
    expected = open_embedder(embedder_model).embed_query("a cat")
    monkeypatch.setattr(socket, "socket", lambda *_: pytest.fail("the network was used"))
    for path in model_files(embedder_model):
        (tmp_path / path.name).symlink_to(path)
    assert open_embedder(tmp_path).embed_query("a cat") == pytest.approx(expected)


def test_with_no_copy_and_no_hub_it_says_so_once_and_goes_on(tmp_path):
    script = "from ttgraph.models.embedder import open_embedder as o; assert o() is o() is None"
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}", "NO_PROXY": "*"}
        variables = os.environ | hub | {"HF_HUB_CACHE": str(tmp_path), "no_proxy": "*"}
        done = subprocess.run(
            [sys.executable, "-c", script], env=variables, capture_output=True, text=True
        )
    assert done.returncode == 0
    assert done.stderr.count("the hub cannot be reached. Text is matched by keywords only.") == 1


def test_damaged_files_leave_keywords(tmp_path):
    for name in ("model.onnx", "tokenizer.json"):
        (tmp_path / name).write_text("half a downl")
    with pytest.warns(RuntimeWarning, match="cannot be loaded"):
        assert open_embedder(tmp_path) is None


@pytest.mark.parametrize("spec", ["/no/such/folder", ".", "minilm", 7])
def test_what_names_no_embedder_is_refused(spec):
    with pytest.raises(InputError):
        open_embedder(spec)


def test_a_langchain_embedders_vectors_are_scaled():
    vectors = open_embedder(DeterministicFakeEmbedding(size=5)).embed(["a", "b"])
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1)


def test_a_model_that_ollama_lacks_names_the_pull(ollama_model):
    with pytest.warns(RuntimeWarning, match="ollama pull absent-embedder"):
        assert open_embedder("ollama:absent-embedder") is None


def test_ollamas_embedder_is_reached_at_ollama_host(monkeypatch):
    class Embed(BaseHTTPRequestHandler):
        def do_POST(self):
            asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"embeddings": [[3, 4]] * len(asked["input"])}).encode())

    with HTTPServer(("127.0.0.1", 0), Embed) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("OLLAMA_HOST", f"127.0.0.1:{server.server_port}")
        vectors = open_embedder("ollama:scripted").embed(["a", "b"])
        server.shutdown()
    assert vectors == pytest.approx(np.array([[0.6, 0.8]] * 2))
