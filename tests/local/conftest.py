import pytest

from tests.local.loopback_hub import LoopbackHub
from tests.local.servers import servers_of
from tests.support.local_model import local_model  # noqa: F401
from tests.support.user import User


@pytest.fixture
def hub():
    hub = LoopbackHub()
    yield hub
    hub.close()


@pytest.fixture
def user(tmp_path, hub):
    """Has no key, and no hub but `hub`."""
    user = User(tmp_path)
    user.env["HF_ENDPOINT"] = hub.url
    yield user
    user.leave()
    for server in servers_of(user):
        server.kill()
