"""Changing a setting, by `ai config set` or because a request asked for it."""

import re
import shlex
from contextlib import suppress
from typing import Any

from ai_cli.cli.app import App
from ai_cli.config import editing, keys, names
from ai_cli.config.connection import Choice, Connection, profile_names
from ai_cli.config.keys import Key
from ai_cli.core.errors import AiError, BadReply
from ai_cli.core.replies import SettingChange
from ai_cli.system.redaction import masked
from ai_cli.ui.theme import Theme

# No address is among them: text that fools a model must not be able to send a key elsewhere.
_SAFETY = ("always_confirm", "min_certainty", "allowlist_prefixes")


def find_setting(app: App, name: str) -> Key[Any]:
    return names.find(name, _connection(app))


def change_setting(app: App, name: str, value: str) -> None:
    key = find_setting(app, name)
    if key.name.lower().startswith("theme."):
        Theme({key.name.partition(".")[2]: value}, is_on=False)
    editing.change(key, value, _connection(app))
    # What was just stored replaces what was chosen for this run.
    if key in (keys.BACKEND, keys.PROFILE):
        app.reload(Choice())
    else:
        app.reload(app.choice._replace(model=None) if key is keys.MODEL else None)


class RequestedChanges:
    def __init__(self, app: App) -> None:
        self._app = app

    def describe(self, change: SettingChange) -> str:
        name = _name(self._app, change)
        key = find_setting(self._app, name)
        try:
            editing.checked(key, change.value)
        except AiError as error:
            raise BadReply(error.message, error.advice) from error
        value = masked(change.value) if key.is_secret else shlex.quote(change.value)
        return f"ai config set {name} {value}"

    def apply(self, change: SettingChange) -> None:
        change_setting(self._app, _name(self._app, change), change.value)


def _name(app: App, change: SettingChange) -> str:
    key = change.key.lower()
    if change.action == "set_safety":
        name = key.removeprefix("safety.") if key.removeprefix("safety.") in _SAFETY else ""
    elif change.action == "set_key":
        owner = re.sub(r"provider|api|llm|key|[\s._]", "", key)
        places = {
            **{profile: f"profiles.{profile}.api_key" for profile in profile_names(app.settings)},
            **{host: f"{host}_key" for host in keys.HOSTED},
            "": find_setting(app, "llm_key").name if not owner else "",
        }
        name = places.get(owner, "")
    else:
        name = change.action.removeprefix("set_")
    if not (name and change.value.strip()):
        raise BadReply(
            "The model asked for a settings change that a request cannot make.",
            "Make it yourself with: ai config set KEY VALUE",
        )
    return name


def _connection(app: App) -> Connection | None:
    # A wrong provider in the file must not stand in the way of setting a right one.
    with suppress(AiError):
        return app.connection
    return None
