"""The first use of the embedded model."""

from ai_cli.backends.local.backend import LocalBackend
from ai_cli.cli.app import App


def make_ready(app: App) -> bool:
    """Downloads the model, or stores a key instead. False if there was nothing to do."""
    backend = app.backend
    assert isinstance(backend, LocalBackend)
    announcement = backend.pending_download()
    if announcement is None:
        return False
    if app.questions and not app.args.yes:
        from ai_cli.cli.onboarding import offer_download_or_key

        if not offer_download_or_key(app, app.questions, announcement):
            return True
    backend.prepare()
    return True
