import json

import pytest
from typer.testing import CliRunner

from ttgraph.cli.memory import app
from ttgraph.errors import InputError
from ttgraph.memory import Memory


@pytest.fixture
def run(monkeypatch):
    monkeypatch.setenv("TTGRAPH_MEMORY__EMBEDDER", "none")

    def invoke(*arguments):
        result = CliRunner().invoke(app, [*arguments, "--home", "state"], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return invoke


def test_a_memory_is_added_edited_pinned_and_forgotten(run):
    id = run("add", "I live in Porto", "--meta", "floor=2", "--meta", "code=007").strip()
    run("edit", id, "I live in Braga\x1b[2J")
    run("pin", id)
    assert "[note, pinned, edited]  I live in Braga [2J" in run("list", "--where", "floor=2")
    with Memory("state/memory", embedder=None) as memory:
        assert memory.get(id).metadata == {"floor": 2, "code": "007"}
    run("pin", id, "--off")
    assert "pinned" not in run("list")
    assert run("forget", id) == "Forgot 1 memory.\n"
    assert run("list") == ""


def test_preview_shows_each_part_of_the_score(run):
    run("add", "I live in Porto", "--id", "old")
    run("add", "I moved to Ghent", "--id", "new")
    shown = run("preview", "Where do I live?")
    assert "relevance 1.00  recency 1.00  importance 0.50  layer 1.00  diversity 1.00" in shown
    assert "superseded by new" in shown
    assert "superseded by new" in run("list")
    assert [row["id"] for row in json.loads(run("preview", "live", "--json"))] == ["new", "old"]
    assert "Porto" not in run("preview", "live", "--prompt")
    assert "relevance 0.398" in run("mark", "new", "live", "--useless")


def test_memories_move_between_users_only_by_export_and_import(run):
    run("add", "我喜欢绿茶", "--user", "ana")
    assert run("list") == run("preview", "绿茶", "--user", "bob") == ""
    run("export", "ana.jsonl", "--user", "ana")
    assert run("import", "ana.jsonl", "--user", "bob") == "Imported 1 memory.\n"
    assert run("export", "--user", "bob") == run("export", "--user", "ana")
    run("forget", "--all", "--user", "ana")
    assert json.loads(run("list", "--json", "--user", "bob"))[0]["text"] == "我喜欢绿茶"


def test_forget_needs_ids_or_all(run):
    with pytest.raises(InputError, match="--all"):
        run("forget")


def test_rebuild_changes_the_embedder(run, monkeypatch, embedder_model):
    from tests.memory.fakes import Hashed

    with Memory("state/memory", embedder=Hashed()) as memory:
        memory.add("My sedan has a flat tyre")
    monkeypatch.setenv("TTGRAPH_MEMORY__EMBEDDER", embedder_model)
    with pytest.raises(InputError, match="ttgraph memory rebuild"):
        run("preview", "car")
    assert "sedan" in run("list")
    run("rebuild")
    assert json.loads(run("preview", "car", "--json"))[0]["parts"]["similarity"] > 0.25
