import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.memory.fakes import Hashed, ago, texts
from ttgraph.errors import InputError, StoreError
from ttgraph.memory import Memory

SAMPLES = Path(__file__).parent / "samples"


def on_disk(folder):
    return b"".join(path.read_bytes() for path in Path(folder).rglob("*") if path.is_file())


def test_one_user_cannot_reach_anothers_memories(memory):
    id = memory.add("My order number is 77")
    memory.set_fact("currency", "EUR")
    (found, _) = memory.recall("order")
    for name in ("Ana", "ana ", "%", "' OR 1=1 --"):
        other = memory.for_user(name)
        assert other.records() == other.recall("order") == other.known_values("order_id") == []
        assert (other.facts(), other.get_context_for_prompt("order")) == ({}, "")
        for reach in (other.get, other.pin, other.forget):
            with pytest.raises(InputError):
                reach(id)
        with pytest.raises(InputError):
            other.feedback(found, True)
        other.add("Mine", id=id)
        assert other.forget_all() == 1
    assert memory.get(id).text == "My order number is 77"


def test_forgetting_and_editing_leave_no_text_on_the_disk():
    with Memory("memory", embedder=Hashed()) as memory:
        for number in range(60):
            memory.add(f"filler {number} " * 9)
        memory.add("My account is Zanzibar " + "and more " * 900, "gone")
        memory.add("I live in Quixotia", "changed")
        memory.for_user("bob").add("Xylophone lessons")
        memory.recall("zanzibar")
        memory.pin("gone")
        assert b"Zanzibar" in on_disk("memory")
        memory.forget("gone")
        memory.edit("changed", "I live in Ghent")
        memory.for_user("bob").forget_all()
        left = on_disk("memory").lower()
        assert not [word for word in (b"zanzibar", b"quixotia", b"xylophone") if word in left]
        assert not memory.recall("zanzibar")[0].parts["keywords"]


def test_forgetting_is_all_or_nothing(memory):
    memory.add("kept", "a")
    with pytest.raises(InputError, match="no memory 'b'"):
        memory.forget("a", "b")
    assert texts(memory.records()) == ["kept"]


def test_a_full_disk_is_a_clear_error_and_loses_nothing():
    pytest.importorskip("resource")
    script = """
import resource, signal
from ttgraph.errors import StoreError
from ttgraph.memory import Memory
memory = Memory("memory", embedder=None)
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, -1))
try:
    for number in range(1000):
        memory.add(f"note {number} " * 99)
except StoreError as error:
    print(number, len(memory.recall("note", None)), error)
resource.setrlimit(resource.RLIMIT_FSIZE, (-1, -1))
memory.add("after")
"""
    done = subprocess.run(
        [sys.executable, "-c", script], check=True, capture_output=True, text=True
    )
    stored, recalled, message = done.stdout.split(" ", 2)
    assert "free space" in message
    with Memory("memory", embedder=None) as memory:
        assert len(memory.records()) - 1 == int(stored) == int(recalled) > 0


def test_storing_loads_neither_chroma_nor_a_model():
    script = """
import sys
from ttgraph.memory import Memory
memory = Memory("memory")
memory.recall("nothing yet"); memory.add("a"); memory.add_turn("b", "c"); memory.set_fact("d", 1)
memory.facts(); memory.known_values("e"); memory.close()
assert not {"chromadb", "onnxruntime", "numpy", "huggingface_hub", "rjieba"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_damaged_a_newer_or_a_closed_store_is_refused(memory):
    memory.close()
    with pytest.raises(InputError, match="closed"):
        memory.add("late")
    with closing(sqlite3.connect("memory/records.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="Upgrade"):
        Memory("memory")
    Path("memory/records.sqlite").write_bytes(b"not a database" * 99)
    with pytest.raises(StoreError, match="damaged"):
        Memory("memory")


def test_an_export_imports_to_the_same_records(memory):
    memory.add("臺北 \u2028 =1+1", speaker="Una", at=ago(days=3), pinned=True, metadata={"a": [1]})
    memory.add_turn("Track 77", "Sent", [{"name": "track", "args": {"order_id": 77}}])
    memory.set_fact("fiscal_year_start", 4)
    memory.edit(memory.add("old", importance=0.5), "Always important, says Ivo")
    bob = memory.for_user("bob")
    assert memory.export("out.jsonl") == bob.import_("out.jsonl") == bob.import_("out.jsonl") == 4
    assert bob.records() == memory.records()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_a_typed_file_imports_in_any_usual_encoding(memory, encoding):
    Path("in.jsonl").write_bytes('{"text": "我住在北京"}\r\n\r\n'.encode(encoding))
    memory.import_("in.jsonl")
    memory.import_("in.jsonl")
    assert texts(memory.records()) == ["我住在北京"]


@pytest.mark.parametrize(
    "line",
    [
        '{"text": "cut',
        '{"txt": "a"}',
        '{"text": "b", "id": "a"}',
        '{"text": "b", "claims": [1]}',
        '{"text": "b", "pinned": "no"}',
    ],
)
def test_one_wrong_line_imports_nothing(memory, line):
    Path("in.jsonl").write_text('{"text": "good", "id": "a"}\n' + line)
    with pytest.raises(InputError, match="line 2"):
        memory.import_("in.jsonl")
    assert memory.records() == []


def test_the_first_formats_still_open():
    Path("memory").mkdir()
    with closing(sqlite3.connect("memory/records.sqlite")) as database:
        database.executescript((SAMPLES / "records-v1.sql").read_text("utf-8"))
    shutil.copy(SAMPLES / "export-v1.jsonl", "in.jsonl")
    with Memory("memory", embedder=None) as memory:
        assert memory.facts() == {"fiscal_year_start": 4}
        assert memory.recall("Where do I live?")[0].text == "I moved to Ghent"
        assert memory.known_values("order_id")[0].value == 77
        memory.for_user("bob").import_("in.jsonl")
        assert memory.for_user("bob").records() == memory.records()
