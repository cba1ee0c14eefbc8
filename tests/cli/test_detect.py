import json
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from ttgraph.cli.detect import detect
from ttgraph.errors import InputError

TALK = [{"role": "user", "content": "綠茶怎麼泡"}, "八十度的水就好。"]
LINES = "\n".join(json.dumps(message, ensure_ascii=False) for message in TALK)


def run(*arguments, stdin=None):
    app = typer.Typer()
    app.command()(detect)
    return CliRunner().invoke(app, arguments, input=stdin, catch_exceptions=False).stdout


@pytest.mark.parametrize(
    "content",
    [
        LINES.encode(),
        (LINES + "\n\n").replace("\n", "\r\n").encode("utf-16"),
        json.dumps(TALK, indent=2).encode("utf-8-sig"),
        json.dumps({"messages": [{"type": "human", "data": {"content": "綠茶怎麼泡"}}]}).encode(),
        b'{"type": "session"}\n{"type": "message", "message": {"content": [{"text": "Tea?"}]}}',
    ],
)
def test_a_history_file_gives_the_named_fields_however_it_was_saved(content):
    Path("talk.jsonl").write_bytes(content)
    found = json.loads(run("talk.jsonl", "--user-input", "順便問一下，會議幾點"))
    assert found.pop("reason")
    assert found == {
        "conversationState": "topic_change",
        "similarityToPrevious": 0,
        "detectedBy": "keyword_high",
        "confidence": 0.95,
    }
    assert Path(".ttgraph/logs/detections.jsonl").read_text("utf-8").count("\n") == 1


def test_history_comes_from_standard_input_and_can_be_cut():
    simple = ("--user-input", "然后呢", "--format", "simple")
    assert run("-", *simple, stdin=LINES).startswith("continuation 0.95 keyword_high")
    assert run("-", *simple, "--last-n", "0", stdin=LINES).startswith("new_conversation")
    assert run(*simple).startswith("new_conversation")


def test_a_broken_line_is_named():
    Path("talk.jsonl").write_text(LINES + '\n{"role": "user"', "utf-8")
    with pytest.raises(InputError, match=r"Line 3 of talk\.jsonl"):
        run("talk.jsonl", "--user-input", "hi")
