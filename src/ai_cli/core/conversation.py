"""What has been said, in a form that any back end can take up."""

from typing import Literal, NamedTuple


class Attachment(NamedTuple):
    """Text that reaches the model as data: piped input, a command's output, a memory."""

    label: str
    text: str


class Request(NamedTuple):
    text: str
    attachments: tuple[Attachment, ...] = ()
    spoken: bool = False


class Turn(NamedTuple):
    """Redacted. An assistant's turn holds `commands` or `text`."""

    role: Literal["user", "assistant"]
    text: str = ""
    attachments: tuple[Attachment, ...] = ()
    commands: tuple[str, ...] = ()


class Habit(NamedTuple):
    """How the user once rewrote the command for a request."""

    request: str
    command: str


class Surroundings(NamedTuple):
    """What a model is told about the machine."""

    system: str
    shell: str
    shell_version: str
    # GNU, BSD, BusyBox or Windows.
    toolset: str
    folder: str
    # The first names in the folder; a folder's name ends in a slash.
    entries: tuple[str, ...]
    has_more_entries: bool
    git: str
    programs: tuple[str, ...]
