"""What the interactive mode needs from the rest of the program."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Protocol

from ai_cli.core.protocols import Outcome


class Choosing(Protocol):
    """Which model answers. A change that fails raises `AiError` and changes nothing."""

    def current(self) -> tuple[str, str]:
        """The back end or profile, and the model."""

    def backends(self) -> Sequence[str]: ...

    def profiles(self) -> Sequence[str]: ...

    def models(self) -> Sequence[str]: ...

    def use_backend(self, name: str) -> None: ...

    def use_profile(self, name: str) -> None: ...

    def use_model(self, name: str) -> None: ...


class Return(NamedTuple):
    """What the user brings back from shell mode."""

    # Keys typed after the flip.
    keys: bytes
    # The last command that they ran there, if any. Its text is empty if they hid it.
    command: str = ""
    outcome: Outcome | None = None


class Host(NamedTuple):
    choosing: Choosing
    # Shell mode, given the line to load and the keys typed ahead. None where there is no such mode.
    visit_shell: Callable[[str | None, bytes], Return] | None
    # The folder of the next command, without waiting for a shell that is still starting.
    folder: Callable[[], str]
    subcommands: Mapping[str, str]
    # False if the words are not a subcommand after all.
    run_subcommand: Callable[[list[str]], bool]
    listen: Callable[[], str]
    # Called when the prompt is up, to prepare for a request while the user types.
    warm_up: Callable[[], None]
    remarks: tuple[str, ...]
