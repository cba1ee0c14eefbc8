"""What is kept for each browser, and its limits."""

from types import SimpleNamespace

import pytest

from ttgraph import Agent, InputError
from ttgraph.ui import site as sites
from ttgraph.ui.running import Running
from ttgraph.ui.visit import MAX_UPLOADS


@pytest.fixture
def site(store, tmp_path):
    with Agent(**store) as agent:
        yield sites.Site(agent, tmp_path / "visits", user="owner")


def visit(site, browser, name=None):
    return site.visit(SimpleNamespace(state=SimpleNamespace(browser=browser, name=name)))


def test_the_name_that_signs_in_is_the_user_and_gets_a_visit_of_its_own(site):
    ana, ben = visit(site, "a", "ana"), visit(site, "a", "ben")
    assert (visit(site, "a").user, ana.user, ben.user) == ("owner", "ana", "ben")
    assert ana is visit(site, "a", "ana") and ana.thread != ben.thread


@pytest.mark.parametrize("name", ["../../a.md", "C:\\x\\a.MD", "/a.md", "a\0.md", "..a.md"])
def test_an_upload_stays_in_its_browsers_folder(site, name):
    ana = visit(site, "../a")
    ana.upload(name, b"text")
    assert list(ana.folder.parent.rglob("*.md")) == [ana.folder / "uploads" / "a.md"]


def test_past_the_limit_an_upload_may_only_replace_one(site):
    ana = visit(site, "a")
    for number in range(MAX_UPLOADS):
        ana.upload(f"{number}.md", b"old")
    ana.upload("0.md", b"new")
    assert ana.uploads["0.md"].read_bytes() == b"new"
    with pytest.raises(InputError, match="may upload"):
        ana.upload("more.md", b"")


def test_the_browser_that_was_idle_longest_makes_room(site, monkeypatch):
    monkeypatch.setattr(sites, "MAX_VISITS", 2)
    busy, idle = visit(site, "busy"), visit(site, "idle")
    for each in (busy, idle):
        each.upload("a.md", b"")
    for browser in ("busy", "new"):
        visit(site, browser)
    assert busy.folder.exists() and not idle.folder.exists()


def test_an_unexpected_error_shows_no_secret_in_the_page_or_the_terminal(capsys):
    secret = "hunter2"

    def fail(_):
        raise ValueError(f"postgresql://ana:{secret}@localhost/shop")

    running = Running(fail)
    list(running.updates())
    assert "ValueError" in running.error
    assert secret not in running.error + capsys.readouterr().err
