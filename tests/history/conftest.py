import pytest

from ai_cli.history.journal import StoredJournal
from ai_cli.history.store import Store


@pytest.fixture
def store(user):
    """The store that `user`'s `ai` uses."""
    store = Store(str(user.home / ".ai-cli" / "history"), 100_000, 0.05)
    yield store
    store.database.close()


@pytest.fixture
def notes():
    return []


@pytest.fixture
def journal(store, notes):
    return StoredJournal(store, notes.append, recalls=True)
