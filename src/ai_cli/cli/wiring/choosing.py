"""Switching back end, profile and model at the AI prompt."""

import os
from collections.abc import Callable, Sequence

from ai_cli.cli.app import App
from ai_cli.config import keys
from ai_cli.config.connection import Choice, profile_names
from ai_cli.core.errors import AiError
from ai_cli.core.verdict import Facts


class Switchboard:
    def __init__(self, app: App, facts: Callable[[], Facts]) -> None:
        self._app = app
        self._facts = facts
        # What was last used with each back end and profile.
        self._choices: dict[str, Choice] = {}

    def current(self) -> tuple[str, str]:
        try:
            connection = self._app.connection
        except AiError:
            # The next request says what is wrong, and `config set` can mend it.
            return "not set up", ""
        backend = vars(self._app).get("backend")
        model = backend.model if backend else connection.model or "default"
        return connection.profile or connection.backend, model

    def backends(self) -> Sequence[str]:
        return keys.BACKENDS

    def profiles(self) -> Sequence[str]:
        return profile_names(self._app.settings)

    def models(self) -> Sequence[str]:
        return sorted(model.id for model in self._app.backend.models())

    def use_backend(self, name: str) -> None:
        self._switch(name.lower(), Choice(backend=name.lower()))

    def use_profile(self, name: str) -> None:
        self._switch(name.lower(), Choice(profile=name.lower()))

    def use_model(self, name: str) -> None:
        self._app.reload(self._app.choice._replace(model=name))

    def _switch(self, name: str, fresh: Choice) -> None:
        app, before, (old_name, _) = self._app, self._app.choice, self.current()
        if old_name in keys.BACKENDS:
            self._choices[old_name] = before._replace(backend=old_name)
        elif old_name in self.profiles():
            self._choices[old_name] = before._replace(profile=old_name)
        # A key may have been exported in shell mode since we started. An address never follows,
        # and so neither does a key that was exported for another address.
        exported = self._facts().environment
        for variable in [name for name in exported if name.endswith("_API_KEY")]:
            addresses = (variable.replace("API_KEY", end) for end in ("BASE_URL", "ENDPOINT"))
            if all(exported.get(address) == os.environ.get(address) for address in addresses):
                os.environ[variable] = exported[variable]
        try:
            app.reload(self._choices.get(name, fresh))
            self._require_ready(name)
        except BaseException:
            app.reload(before)
            raise

    def _require_ready(self, name: str) -> None:
        connection = self._app.connection
        if connection.lacks_key:
            raise AiError(f"{name} needs an API key.", connection.credential.advice)
        for finding in self._app.backend.check():
            # A retired model is mended by /model, which needs the switch.
            is_mendable = finding.subject == "model" and connection.backend in keys.HOSTED
            if finding.level == "problem" and not is_mendable:
                raise AiError(f"{name} is not ready: {finding.detail}", finding.advice)
            if finding.level != "ok":
                self._app.note(f"{finding.detail}. {finding.advice}")
