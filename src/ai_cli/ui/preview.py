"""How a preview is shown."""

from ai_cli.core.changes import Preview
from ai_cli.ui.screen import Screen


def show_preview(screen: Screen, preview: Preview) -> None:
    screen.say("muted", "No preview is available.")
