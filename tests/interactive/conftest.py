import pytest

from tests.interactive.driving import SHELLS, Window


@pytest.fixture(params=SHELLS)
def shell(request):
    return request.param


@pytest.fixture
def user(user):
    # Or fish reads every manual page, in the background.
    (user.home / ".local/share/fish/generated_completions").mkdir(parents=True)
    return user


@pytest.fixture
def start(user, server):
    windows = []

    def start(shell, *words, **options):
        windows.append(Window(user, server, shell, *words, **options))
        return windows[-1]

    yield start
    for window in windows:
        window.close()
