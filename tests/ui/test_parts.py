"""The page's small parts, with no browser."""

from string import Formatter

import pytest

from ttgraph.language import load
from ttgraph.ui.labels import labels_for
from ttgraph.ui.running import Running
from ttgraph.ui.visit import Latest


@pytest.mark.parametrize(
    ("asked", "label"),
    [
        ("", "Memory"),
        ("fr-FR,fr;q=0.9", "Memory"),
        ("en-GB,zh;q=0.5", "Memory"),
        ("ja, zh-CN;q=0.8, en;q=0.5", "记忆"),
        ("zh-TW", "記憶"),
    ],
)
def test_the_browsers_first_language_that_we_have_is_taken(asked, label):
    assert labels_for(asked)("memory") == label


def test_both_languages_have_every_label_with_the_same_blanks():
    def blanks(labels):
        return {
            name: {part[1] for part in Formatter().parse(text) if part[1]}
            for name, text in labels.items()
            if isinstance(text, str)
        }

    assert blanks(load("page")["en"]) == blanks(load("page")["zh"])


def test_what_was_used_longest_ago_makes_room():
    latest = Latest(2)
    busy, idle = latest.get("busy", object), latest.get("idle", object)
    for key in ("busy", "new"):
        latest.get(key, object)
    assert latest.get("busy", object) is busy and latest.get("idle", object) is not idle


def test_an_unexpected_error_shows_no_secret_in_the_page_or_the_terminal(capsys):
    secret = "hunter2"

    def fail(_):
        raise ValueError(f"postgresql://ana:{secret}@localhost/shop")

    running = Running(fail, labels_for("en"))
    list(running.updates())
    assert "ValueError" in running.error
    assert secret not in running.error + capsys.readouterr().err
