import numpy as np
import pytest


class AllAlike:
    def embed(self, texts):
        return np.ones((len(texts), 1))


@pytest.fixture(autouse=True)
def _any_choice_is_plausible(monkeypatch):
    """So that a scripted model's choices are put to the other checks."""
    monkeypatch.setattr("ttgraph.queries.model.rung.open_embedder", lambda _: AllAlike())
