import os
import shutil
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest

from tests.conftest import REPOSITORY
from tests.memory.fakes import Hashed, Table, texts
from ttgraph.errors import InputError
from ttgraph.memory import Memory, MemorySettings

OPEN = f"""
import sys; sys.path.insert(0, {str(REPOSITORY)!r})
from tests.memory.fakes import Hashed
from ttgraph.memory import Memory
memory = Memory("memory", embedder=Hashed())
"""
WIDE = MemorySettings(neighbours=10_000)


def in_the_index(memory):
    """The memories that Chroma itself gives back. Any other has a similarity of exactly 0."""
    return {item.id for item in memory.recall("all", None) if item.parts["similarity"]}


def test_similarities_are_cosines_and_not_distances():
    with Memory("memory", embedder=Table({"east": [3, 0], "north": [0, 1], "q": [1, 0]})) as memory:
        memory.add("east")
        memory.add("north")
        found = {item.text: item.parts["similarity"] for item in memory.recall("q")}
    assert list(found.items()) == [("east", pytest.approx(1)), ("north", pytest.approx(0))]


def test_another_embedder_of_the_same_size_is_noticed_on_opening():
    with Memory("memory", embedder=Hashed(1)) as memory:
        memory.add("a note")
    with pytest.raises(InputError, match="ttgraph memory rebuild"):
        Memory("memory", embedder=Hashed(2))
    with Memory("memory", embedder=None) as memory:
        assert texts(memory.recall("note")) == ["a note"]
    with Memory("memory", embedder=Hashed(1)) as stale:
        stale.recall("a note")
        Memory("memory", embedder=Hashed(2), rebuild=True).close()
        with pytest.raises(InputError, match="ttgraph memory rebuild"):
            stale.recall("a note")
    with Memory("memory", embedder=Hashed(2)) as memory:
        assert memory.recall("a note")[0].parts["similarity"] == pytest.approx(1)


def test_two_processes_on_one_folder_lose_nothing():
    with Memory("memory", settings=WIDE, embedder=Hashed()) as memory:
        memory.add("first")
        memory.recall("first")
        other = "for n in range(1100): memory.add(f'b {n}')\nmemory.recall('b')"
        subprocess.run([sys.executable, "-c", OPEN + other], check=True)
        for number in range(1100):
            memory.add(f"a {number}")
        assert len(in_the_index(memory)) == 2201
    with Memory("memory", settings=WIDE, embedder=Hashed()) as memory:
        assert len(in_the_index(memory)) == 2201


def test_a_process_killed_while_it_writes_the_index_loses_nothing():
    script = "for n in range(1500): memory.add(f'n {n}')\nprint(flush=True)\nmemory.recall('n')"
    with subprocess.Popen([sys.executable, "-c", OPEN + script], stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        index = Path("memory/chroma")
        while child.poll() is None and not any(index.glob("*/header.bin")):
            time.sleep(0.002)
        child.kill()
    with Memory("memory", settings=WIDE, embedder=Hashed()) as memory:
        assert len(in_the_index(memory)) == 1500


@pytest.mark.parametrize("harm", [shutil.rmtree, lambda folder: (folder / "stamp").unlink()])
def test_a_lost_or_doubted_index_is_refilled_without_embedding(harm):
    with Memory("memory", embedder=Hashed()) as memory:
        ids = {memory.add("one"), memory.add("two")}
        memory.recall("one")
    harm(Path("memory/chroma"))
    with Memory("memory", embedder=(embedder := Hashed())) as memory:
        assert in_the_index(memory) == ids
    assert "one" not in embedder.embedded


def test_a_damaged_index_gives_keywords_and_then_mends_itself():
    with Memory("memory", embedder=Hashed()) as memory:
        id = memory.add("one")
        memory.recall("one")
    Path("memory/chroma/chroma.sqlite3").write_bytes(b"rubbish" * 999)
    with Memory("memory", embedder=Hashed()) as memory, pytest.warns(match="keywords only"):
        assert texts(memory.recall("one")) == ["one"]
    with Memory("memory", embedder=Hashed()) as memory:
        assert in_the_index(memory) == {id}


def test_the_index_follows_edits_and_deletions_and_filters():
    with Memory("memory", settings=MemorySettings(neighbours=1), embedder=Hashed()) as memory:
        for name in ("one", "two", "three"):
            memory.add(name, name, metadata={"name": name})
        memory.recall("one")
        memory.edit("one", "uno")
        memory.forget("two")
        assert memory.recall("uno")[0].parts["similarity"] == pytest.approx(1)
        assert any(item.parts["similarity"] for item in memory.recall("two"))
        assert memory.recall("uno", where={"name": "three"})[0].parts["similarity"]


def test_threads_share_one_memory_and_users_see_only_their_own():
    def work(number):
        own = memory.for_user(f"user {number % 4}")
        own.add(f"secret {number}", id=number // 4)
        return {int(text.split()[1]) % 4 for text in texts(own.recall("secret"))} == {number % 4}

    with Memory("memory", embedder=Hashed()) as memory, ThreadPoolExecutor(8) as pool:
        assert all(pool.map(work, range(16)))
        assert len(in_the_index(memory.for_user("user 3"))) == 4


def test_an_embedder_that_fails_is_said_once_and_keywords_go_on():
    with Memory("memory", embedder=Table({})) as memory:
        memory.add("a note")
        with pytest.warns(RuntimeWarning, match="embedder Table failed") as said:
            assert texts(memory.recall("note") + memory.recall("note")) == ["a note"] * 2
    assert len(said) == 1


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_process_says_so_and_does_not_hang():
    script = """
import os, signal
memory.add("one"); memory.recall("one")
if not os.fork():
    signal.alarm(60)
    with Memory("memory", embedder=Hashed()) as own:
        own.add("two")
        print(own.recall("two")[0].text, flush=True)
    os._exit(0)
os.wait()
print(round(memory.recall("two")[0].parts["similarity"], 3))
"""
    done = subprocess.run([sys.executable, "-c", OPEN + script], capture_output=True, text=True)
    assert done.stdout.split() == ["two", "1.0"]
    assert "forked after Chroma had started" in done.stderr


def test_a_chroma_server_holds_the_index_and_its_stop_is_survived(tmp_path):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    run = "from chromadb.cli.cli import app; app()"
    arguments = ["run", "--path", tmp_path / "server", "--host", "127.0.0.1", "--port", str(port)]
    server = subprocess.Popen([sys.executable, "-c", run, *arguments], stdout=subprocess.DEVNULL)
    collections = f"{url}/api/v2/tenants/default_tenant/databases/default_database/collections"
    try:
        while server.poll() is None and not _answers(url):
            time.sleep(0.1)
        with Memory("memory", settings=MemorySettings(server=url), embedder=Hashed()) as memory:
            id = memory.add("a note")
            bob = memory.for_user("bob")
            bob.add("his note")
            assert memory.rebuild() == memory.rebuild() == 2
            bob.forget_all()
            assert in_the_index(memory) == {id}
            assert len(httpx.get(collections).json()) == 1
            assert not Path("memory/chroma/chroma.sqlite3").exists()
            server.kill()
            server.wait()
            with pytest.warns(RuntimeWarning, match="Start the server"):
                assert texts(memory.recall("note")) == ["a note"]
    finally:
        server.kill()
        server.wait()


def _answers(url):
    try:
        return httpx.get(f"{url}/api/v2/heartbeat").is_success
    except httpx.TransportError:
        return False
