from pathlib import Path

import pytest

from tests.helpers import REPOSITORY, write
from ttgraph import InputError, Settings


def test_arguments_win_over_variables_and_those_over_the_file(monkeypatch):
    write("ttgraph.yaml", "locale: de\ncurrency: EUR\nmodel: a\nsource: {max_rows: 5, timeout: 6}")
    monkeypatch.setenv("TTGRAPH_LOCALE", "fr")
    monkeypatch.setenv("TTGRAPH_MODEL", "b")
    monkeypatch.setenv("TTGRAPH_SOURCE__TIMEOUT", "7")
    settings = Settings(model="c")
    assert (settings.currency, settings.locale, settings.model) == ("EUR", "fr", "c")
    assert (settings.source.max_rows, settings.source.timeout) == (5, 7)


def test_a_files_paths_are_read_from_its_folder():
    Path("project").mkdir()
    config = write("project/ttgraph.yaml", "data: a.csv\nsemantics: a.yaml")
    settings = Settings(config=config)
    assert (settings.data, settings.home) == (str(Path("project/a.csv")), Path("project/.ttgraph"))
    assert Settings(config=config, data="project/a.csv").semantics == Path("project/a.yaml")
    assert Settings(config=config, data="other.csv").semantics is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("source: {max_row: 5}", r"did you mean source\.max_rows"),
        ("fiscal_year_start: 13", "fiscal_year_start"),
        ("version: 2", "Upgrade"),
    ],
)
def test_a_wrong_setting_is_one_line(text, message):
    write("ttgraph.yaml", text)
    with pytest.raises(InputError, match=message) as raised:
        Settings()
    assert "\n" not in str(raised.value)


def test_settings_never_show_a_password():
    url = "postgresql://ana:hunter2@db/x"
    assert "hunter2" not in repr(Settings(data=url, threads=url, sources={"a": {"data": url}}))


@pytest.mark.parametrize("name", ["defaults", "local-model", "server"])
def test_the_ready_settings_files_open(name):
    assert Settings(config=REPOSITORY / "configs" / f"{name}.yaml").version == 1
