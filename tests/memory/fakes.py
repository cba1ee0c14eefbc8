"""Small embedders whose vectors a test can foresee."""

import zlib
from datetime import UTC, datetime, timedelta

import numpy as np
from langchain_core.embeddings import Embeddings

NOW = datetime(2024, 6, 30, 12, tzinfo=UTC)


def ago(**span):
    return NOW - timedelta(**span)


def texts(found):
    return [item.text for item in found]


class Hashed(Embeddings):
    """Equal texts get one vector, and all others unrelated ones."""

    def __init__(self, salt=0):
        self.salt, self.embedded = salt, []

    def embed_query(self, text):
        return np.random.default_rng([self.salt, zlib.crc32(text.encode())]).normal(size=8).tolist()

    def embed_documents(self, texts):
        self.embedded += texts
        return [self.embed_query(text) for text in texts]


class Table(Embeddings):
    """Knows only the texts that it is given."""

    def __init__(self, vectors):
        self.vectors = vectors

    def embed_query(self, text):
        return self.vectors[text]

    def embed_documents(self, texts):
        return [self.vectors[text] for text in texts]
