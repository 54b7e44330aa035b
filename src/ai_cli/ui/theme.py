"""Every style that `ai` draws with. The `[theme]` table of the settings overrides any of them."""

import os
import sys
from collections.abc import Mapping
from typing import IO

from ai_cli.core.errors import AiError

# The terminal's own named colours, which it has already fitted to a dark or a light background.
STYLES = {
    "description": "",
    "command": "bold",
    "risky_span": "bold underline",
    "dangerous_span": "bold underline red",
    "escaped": "reverse",
    "safe": "green",
    "risky": "yellow",
    "dangerous": "bold red",
    "reason": "",
    "warning": "yellow",
    "error": "red",
    "question": "bold",
    "muted": "dim",
    "heading": "bold",
    "code": "cyan",
    "added": "green",
    "removed": "red",
    "changed": "yellow",
    "hunk": "cyan",
    "ai_mode": "bold magenta",
    "shell_mode": "bold blue",
    "toolbar": "dim",
    "toolbar_mode": "bold reverse magenta",
    "toolbar_backend": "bold",
    "key": "cyan",
    "menu": "",
    "menu_selected": "reverse",
}

_ATTRIBUTES = {"bold": "1", "dim": "2", "italic": "3", "underline": "4", "reverse": "7"}
_COLOURS = ("black", "red", "green", "yellow", "blue", "magenta", "cyan", "white")
_PROMPT_COLOURS = {"white": "gray", "bright_white": "white"}


class Theme:
    """A style is words: attributes, a colour (`red`, `bright_red`, `#rrggbb`), `on` a colour."""

    def __init__(self, overrides: Mapping[str, str], is_on: bool) -> None:
        self.styles = {**STYLES, **overrides}
        self.is_on = is_on
        self._codes = {name: _code(name, style) for name, style in self.styles.items()}

    def paint(self, style: str, text: str) -> str:
        code = self._codes[style]
        return f"\x1b[{code}m{text}\x1b[0m" if self.is_on and code and text else text

    def for_prompt(self, style: str) -> str:
        """The style as prompt_toolkit spells it, in place of that library's own."""
        words, ground = ["noinherit"], "fg:"
        for word in self.styles[style].lower().split() if self.is_on else ():
            if word == "on":
                ground = "bg:"
            elif word in _ATTRIBUTES:
                words.append(word)
            else:
                name = _PROMPT_COLOURS.get(word, word.replace("_", ""))
                words.append(ground + "ansi" * (word[0] != "#") + name)
        return " ".join(words)


def is_capable(stream: IO[str]) -> bool:
    """Whether the stream is a terminal that can move its cursor."""
    if sys.platform == "win32":
        return stream.isatty() and bool({"WT_SESSION", "TERM_PROGRAM"} & os.environ.keys())
    return stream.isatty() and os.environ.get("TERM", "dumb") != "dumb"


def wants_colour(stream: IO[str]) -> bool:
    return is_capable(stream) and not os.environ.get("NO_COLOR")


def _code(name: str, style: str) -> str:
    codes, base = [], 30
    for word in style.lower().split():
        colour = word.removeprefix("bright_")
        if word == "on":
            base = 40
        elif word in _ATTRIBUTES:
            codes.append(_ATTRIBUTES[word])
        elif colour in _COLOURS:
            codes.append(str(base + _COLOURS.index(colour) + 60 * (colour != word)))
        elif len(word) == 7 and word[0] == "#" and set(word[1:]) <= set("0123456789abcdef"):
            codes.append("{};2;{};{};{}".format(base + 8, *bytes.fromhex(word[1:])))
        else:
            raise AiError(
                f"The setting theme.{name} has the unknown word '{word}'.",
                f"Use {', '.join(_ATTRIBUTES)}, a colour (red, #ff8800) or 'on' a colour.",
            )
    return ";".join(codes)
