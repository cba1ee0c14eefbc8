"""Fixtures for the real parts that tests run against. A missing part skips; in CI it fails."""

import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

from tests.helpers import REPOSITORY, make_store
from ttgraph.example import write_example

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


def _from_environment(name, what):
    value = os.environ.get(name)
    if not value:
        pytest.skip(f"needs {what}: set {name}")
    return value


@pytest.fixture(autouse=True)
def _own_folder_and_settings(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("TTGRAPH_")]:
        monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def store(tmp_path):
    """A tiny database whose figures can be checked by eye. See `tests/helpers.py`."""
    return make_store(tmp_path)


@pytest.fixture(scope="session")
def _example(tmp_path_factory):
    folder = tmp_path_factory.mktemp("example")
    write_example(folder)
    return folder


@pytest.fixture
def example(_example, tmp_path):
    """The example project, in the folder where the test runs."""
    shutil.copytree(_example, tmp_path, dirs_exist_ok=True)
    return tmp_path


@pytest.fixture(scope="session")
def shared_data():
    folder = REPOSITORY.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the evaluation data in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def ollama_model():
    return _from_environment("TEST_OLLAMA_MODEL", "Ollama with a small chat model")


@pytest.fixture(scope="session")
def embedder_model():
    return _from_environment("TEST_EMBEDDER", "the MiniLM embedder")


@pytest.fixture(scope="session")
def postgres_url():
    return _from_environment("TEST_POSTGRES_URL", "a PostgreSQL server")


@pytest.fixture(scope="session")
def mysql_url():
    return _from_environment("TEST_MYSQL_URL", "a MySQL server")


@pytest.fixture(scope="session")
def mariadb_url():
    return _from_environment("TEST_MARIADB_URL", "a MariaDB server")


@pytest.fixture(scope="session")
def redis_url():
    return _from_environment("TEST_REDIS_URL", "a Redis server")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    return _no_skips_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _no_skips_in_ci((yield))


def _no_skips_in_ci(report):
    if report.skipped and os.environ.get("TEST_FORBID_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"A skipped test fails in CI: {report.longrepr}"
    return report
