import pytest

from ttgraph.memory import Memory


@pytest.fixture
def memory(tmp_path):
    """A memory that matches by keywords only."""
    with Memory(tmp_path / "memory", user="ana", embedder=None) as opened:
        yield opened
