"""Fixtures for the real parts that tests run against. A missing part skips; in CI it fails."""

import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")

REPOSITORY = Path(__file__).parent.parent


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
    return _from_environment("TEST_MYSQL_URL", "a MySQL or MariaDB server")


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
