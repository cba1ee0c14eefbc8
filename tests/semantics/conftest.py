from tests.reading.conftest import business, wholesale

__all__ = ["business", "wholesale"]
