"""Telling whether two commands are the same but for their quotes."""

import re

_STRING = r"""\\.|'[^']*'|"(?:[^"\\]|\\.)*\""""
PLAIN_WORD = r"[\w./@:+=][\w./@:+=-]*"


def plainly(command: str) -> str:
    """For comparing only. Needless quotes go, and double ones become single where they can."""

    def simplest(string: re.Match[str]) -> str:
        quote, inside = string[0][0], string[0][1:-1]
        if quote == "\\" or (quote == '"' and re.search(r"[$`\\'!]", inside)):
            return string[0]
        return inside if re.fullmatch(PLAIN_WORD, inside) else f"'{inside}'"

    return re.sub(_STRING, simplest, command.strip())
