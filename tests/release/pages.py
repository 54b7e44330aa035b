"""What the README and the docs hold: calls of `ai`, settings, links."""

import re
import shlex
from itertools import takewhile
from typing import NamedTuple

from tests.support.user import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
_BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
_CALL = re.compile(r"(?:^|\| |&& |\$\()(?:script/)?ai(?: +(.*))?$")
_PLACEHOLDERS = {
    "...": "list the files",
    "WORDS": "list the files",
    "WORDS...": "list the files",
    "CMD": "ls",
    "COMMAND": "ls",
    "ID": "1",
    "KEY": "model",
    "N": "60",
    "SECONDS": "60",
    "SHELL": "bash",
    "SUBCOMMAND": "undo",
}


class Call(NamedTuple):
    words: tuple[str, ...]
    # In a code block. Running text may name a subcommand without its arguments.
    is_example: bool


def blocks(page, *languages):
    return [text for language, text in _BLOCK.findall(page.read_text()) if language in languages]


def prose(page):
    return _BLOCK.sub("", page.read_text())


def code_spans(page):
    spans = re.findall(r"`([^`]+)`", prose(page))
    return [" ".join(span.split()).replace("\\|", "|") for span in spans]


def calls(page):
    found = [(span, False) for span in code_spans(page)]
    for block in blocks(page, "", "sh", "bash", "console"):
        # Where there is a prompt, the other lines are output.
        typed = re.findall(r"^\$ (.*)", block, re.MULTILINE) or block.splitlines()
        found += [(line, True) for line in typed]
    matches = [(_CALL.search(line), is_example) for line, is_example in found]
    return [Call(_words(match[1] or ""), is_example) for match, is_example in matches if match]


def _words(text):
    lexer = shlex.shlex(text.removesuffix(')"'), posix=True, punctuation_chars="|>;&)")
    lexer.whitespace_split = True
    words = takewhile(lambda word: word[0] not in "|>;&)", lexer)
    # What is optional is given.
    given = (re.sub(r"^\[(.*)\]$|\[=.*\]$", r"\1", word) for word in words)
    return tuple(_PLACEHOLDERS.get(word, word) for word in given)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
