import pytest

from tests.queries.bookshop import Bookshop


@pytest.fixture
def shop(tmp_path):
    return Bookshop(tmp_path)
