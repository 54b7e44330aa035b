"""How `ai` and the hooks in a live shell talk.

The shell sends marks in its output. It gets keys that only the hooks have bound, orders through a
named pipe, and text through a file: nothing is ever typed into it.

At the AI prompt the shell is *parked*: it waits for an order inside a widget of its line editor.
So what it reported on parking stays true, and no key that the user typed ahead can reach it.
"""

import os
import re
from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from ai_cli.system.text import as_read_on_screen

PARK_KEY = b"\x1b\x1ep"
LOAD_KEY = b"\x1b\x1el"
ACCEPT_KEY = b"\x1b\x1er"

ORDERS_FILE = "orders"
LINE_FILE = "line"
STATE_FILE = "state"


class Sign(StrEnum):
    """A mark is `ESC ] 133 ; SIGN [; ARGUMENTS] ; ai=NONCE BEL`."""

    STARTED = "C"
    OUTPUT_ENDED = "E"
    # Before each prompt. Its arguments are the last status, and whether the shell waits for GO.
    DONE = "D"
    # The line so far is incomplete, and the shell asks for more.
    CONTINUES = "S"
    PARKED = "P"
    REMEMBERED = "R"


class Order(StrEnum):
    GO = "go"
    # Adds the text to the history, and stays parked.
    REMEMBER = "remember"
    # Leaves the widget with the line as it was.
    STAY = "stay"
    # These leave it with an empty line, and say what the next LOAD_KEY is for.
    RUN = "run"
    RUN_PRIVATELY = "private"
    EDIT = "edit"
    RESUME = "resume"


class State(NamedTuple):
    """What the shell reports when it parks."""

    folder: str
    environment: Mapping[str, str]
    aliases: Mapping[str, str]
    functions: frozenset[str]
    # What the user had typed so far.
    line: str
    # The rows that its prompt takes above that line.
    rows_above: int
    last_command: str


def read_state(data: bytes, echo: bytes) -> State:
    """`echo` is what the shell showed while its last command was typed."""
    words = os.fsdecode(data).split("\0")
    pairs = list(zip(words[::2], words[1::2], strict=False))
    fields = dict(pairs)

    def table(kind: str) -> dict[str, str]:
        return dict(text.partition("=")[::2] for name, text in pairs if name == kind)

    return State(
        fields["folder"],
        table("variable"),
        table("alias"),
        frozenset(fields["functions"].split()),
        fields["line"],
        fields["prompt"].count("\n"),
        fields["last"] if "last" in fields else _from_history(fields, echo),
    )


def _from_history(fields: Mapping[str, str], echo: bytes) -> str:
    """bash has no hook that gets the command. Its history skips repeats and hidden commands."""
    command = (fields.get("history") or fields.get("old_history", "")).partition("\n")[2]
    typed = as_read_on_screen(os.fsdecode(echo)).rstrip()
    is_repeat = re.search(rf"(?<!  ){re.escape(command)}$", typed)
    return command if "history" in fields or is_repeat else ""
