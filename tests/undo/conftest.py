import pytest

from tests.undo.world import World, scratch


@pytest.fixture
def root():
    with scratch() as root:
        yield root


@pytest.fixture
def world(root):
    return World(root)


@pytest.fixture
def plain_world(root):
    """One with no bubblewrap."""
    return World(root, rehearses=False)


@pytest.fixture(params=[True, False], ids=["bubblewrap", "static"])
def any_world(root, request):
    return World(root, rehearses=request.param)
