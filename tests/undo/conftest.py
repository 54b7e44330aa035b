import pytest

from ai_cli.execution.undo import backup, guard, preparation
from tests.undo.world import World, scratch


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    """However busy the machine is, no budget runs out and every run counts as brief."""
    monkeypatch.setattr(guard, "FORECAST_SECONDS", 60)
    monkeypatch.setattr(preparation, "PATIENCE", dict.fromkeys(preparation.PATIENCE, 60))
    monkeypatch.setattr(backup, "BRIEF_SECONDS", 3600)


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
