import pytest

from tests.support.model_server import ModelServer
from tests.support.network import LoopbackOnly
from tests.support.programs import LocalOperator, path_without_coding_clis


@pytest.fixture(scope="session")
def network():
    network = LoopbackOnly()
    yield network
    network.close()


@pytest.fixture(autouse=True)
def offline(network):
    """Comes before `server` and `user`, so that they are inside too."""
    with network.entered():
        yield


@pytest.fixture(scope="session")
def safe_path(tmp_path_factory):
    return path_without_coding_clis(tmp_path_factory.mktemp("path"))


@pytest.fixture
def user(user, safe_path):
    user.env["PATH"] = safe_path
    user.env["TMPDIR"] = str(user.home.parent / "tmp")
    (user.home.parent / "tmp").mkdir()
    return user


@pytest.fixture(scope="session")
def shared_operator(network, safe_path, tmp_path_factory):
    with network.entered():
        model = ModelServer()
        operator = LocalOperator(tmp_path_factory.mktemp("operator"), model.url, safe_path)
    with model, operator:
        operator.model = model
        yield operator


@pytest.fixture
def operator(shared_operator, user):
    """Tests that use it belong in the xdist group "operator". `model` is the server behind it."""
    shared_operator.model.requests.clear()
    user.env["LOCALOP_BASE_URL"] = shared_operator.url
    return shared_operator
