from functools import cache

import pytest

from tests.reading.businesses import DEFINITIONS, planner_on, write


@pytest.fixture(scope="session")
def business(tmp_path_factory):
    """Gives a made-up business's planner and database file, by its name."""

    @cache
    def opened(name):
        folder = tmp_path_factory.mktemp(name)
        database = write(name, folder)
        return planner_on(database, folder, DEFINITIONS.get(name, "")), database

    return opened


@pytest.fixture(scope="session")
def wholesale(business):
    return business("wholesale")[0]
