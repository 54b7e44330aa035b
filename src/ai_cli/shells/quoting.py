"""Writing text into a command so that it stays text."""

import re

from ai_cli.core.errors import AiError

_PLAIN = r"[A-Za-z0-9_@+=:./-]+"


def quote(shell: str, text: str) -> str:
    """`text` as one word."""
    if shell == "cmd":
        return f'"{_inside(shell, chr(34), text)}"'
    return f"'{_inside(shell, chr(39), text)}'"


def spell_after(shell: str, before: str, text: str) -> str:
    """`text`, escaped for the place that follows `before` in a command."""
    if re.fullmatch(_PLAIN, text):
        return text
    opened = _open_quote(shell, before)
    # There it would be read twice, or by rules that the quotes before it do not tell.
    if opened == "#" or re.search(r"<<|\$'|\$\(|`|\b(?:eval|ssh|watch|su)\b|sh +-\w*c\b", before):
        raise AiError(
            "The secret holds characters that cannot be put safely into this command.",
            "Put it in an environment variable, and name that variable in the request.",
        )
    return _inside(shell, opened, text) if opened else quote(shell, text)


def _open_quote(shell: str, before: str) -> str:
    """The quote that is open at the end of `before`, or `#` inside a comment."""
    escape = {"powershell": "`", "cmd": "^"}.get(shell, "\\")
    opened, is_escaped = "", False
    for previous, char in zip(" " + before, before, strict=False):
        if opened == "#":
            opened = "" if char == "\n" else opened
        elif is_escaped:
            is_escaped = False
        elif char == escape and (opened != "'" or shell == "fish"):
            is_escaped = True
        elif char == opened:
            opened = ""
        elif (not opened and char in ('"' if shell == "cmd" else "'\"")) or (
            not opened and char == "#" and previous in " \t\n;&|(" and shell != "cmd"
        ):
            opened = char
    return opened


def _inside(shell: str, opened: str, text: str) -> str:
    if shell == "cmd":
        return text.replace('"', '""').replace("%", '"^%"')
    if shell == "powershell":
        # PowerShell takes typographic quotes for plain ones.
        if opened == "'":
            return re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", text)
        return re.sub('[`$"\u201c-\u201e]', r"`\g<0>", text)
    if shell == "fish":
        return re.sub(r"[\\']" if opened == "'" else r'[\\$"]', r"\\\g<0>", text)
    if opened == "'":
        return text.replace("'", "'\\''")
    return re.sub(r'[\\$"`]', r"\\\g<0>", text)
