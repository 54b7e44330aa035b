import pytest

from tests.integration.shells import KINDS, Shell, write_startup_file


@pytest.fixture
def start(user):
    """Starts a shell whose start-up file holds `lines`, and then loads the integration."""
    shells = []

    def start(name, *lines, integrated=True):
        if lines or integrated or not (user.home / KINDS[name].startup_file).exists():
            write_startup_file(user, name, *lines, *[KINDS[name].loading] * integrated)
        shells.append(Shell(user, name))
        return shells[-1]

    yield start
    for shell in shells:
        shell.close(force=True)
