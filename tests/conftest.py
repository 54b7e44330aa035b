import pytest
from hypothesis import settings

from tests.support.model_server import ModelServer
from tests.support.user import User

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def server():
    with ModelServer() as server:
        yield server


@pytest.fixture
def user(tmp_path, server):
    """Has a key for `server`."""
    user = User(tmp_path, server)
    yield user
    user.leave()
