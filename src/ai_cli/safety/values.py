"""Expanded words, as plain strings in which control characters stand for what isn't literal.

Rules can then slice and compare arguments freely: `--output=$x` keeps its unknown part, and a
quoted `*` stays apart from one that the shell expands. Commands that hold these characters
themselves are never read.
"""

import re
from typing import NamedTuple

from ai_cli.core.effects import Found

# Glob characters that the shell will expand.
STAR, QUESTION, BRACKET = "\x01", "\x02", "\x03"
# Unknown text, as one word or as any number of words.
TEXT, TEXTS = "\x00", "\x04"
# The same, but known to be names or numbers and so not options.
NAME, NAMES = "\x05", "\x06"
# An unknown may be followed by a lone surrogate, which numbers the `Clue` to it.
FIRST_CLUE, CLUES = 0xD800, 1000

UNKNOWN = re.compile("[\x00\x04-\x06]([\ud800-\udbff])?")
RESERVED = re.compile("[\x00-\x06\ud800-\udbff]")
ACTIVATE = str.maketrans("*?[", STAR + QUESTION + BRACKET)
_DEACTIVATE = str.maketrans(STAR + QUESTION + BRACKET, "*?[")
_TO_PATTERN = str.maketrans({"*": "[*]", "?": "[?]", "[": "[[]"}) | _DEACTIVATE


class Clue(NamedTuple):
    """What is known about a command's output, and so about a value that comes from it."""

    # It holds only names or numbers.
    names: bool = False
    # All of it, as a value.
    text: str | None = None
    # Paths that may be in it.
    mentions: tuple[str, ...] = ()
    # Absolute paths, or globs, that are certainly all in it.
    everything: tuple[str, ...] = ()
    # It lists what is under those paths too.
    deep: bool = False
    # It is the bare names of all that is in this folder.
    entries_of: str | None = None
    found: Found | None = None
    # What ends each name that `found` prints.
    separator: str = "\n"
    within: str | None = None
    downloaded: bool = False
    # It is a variable that isn't in the environment, so most likely it is empty.
    unset: bool = False


def is_known(value: str) -> bool:
    return not UNKNOWN.search(value)


def is_glob(value: str) -> bool:
    return STAR in value or QUESTION in value or BRACKET in value


def is_literal(value: str) -> bool:
    return not RESERVED.search(value)


def is_many(value: str) -> bool:
    """It may turn into several arguments."""
    return NAMES in value or TEXTS in value or is_glob(value)


def may_be_option(value: str) -> bool:
    """It isn't known, and could turn out to be an option."""
    return value.startswith(TEXT) or TEXTS in value


def written(value: str) -> str:
    """With globs as they were typed."""
    return value.translate(_DEACTIVATE)


def shown(value: str) -> str:
    """For a reason that users read."""
    text = UNKNOWN.sub("...", written(value))
    return text if len(text) <= 40 else text[:37] + "..."


def pattern(value: str) -> str:
    """For `glob` and `fnmatch`."""
    return value.translate(_TO_PATTERN).replace("[^", "[!")


def from_outside(text: str) -> str:
    """A value for text that didn't come through the parser, such as a variable's."""
    return TEXT if RESERVED.search(text) else text


def listed(words: str) -> tuple[str, ...]:
    """Lets a long table be written on a few lines."""
    return tuple(words.split())
