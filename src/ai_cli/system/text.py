"""Making untrusted text fit for a terminal or a prompt."""

import re

# Python calls these printable, yet they draw nothing: fillers, joiners and variation selectors.
_INVISIBLE = (
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0"
    "\U000e0100-\U000e01ef]"
)
_TERMINAL_CODES = r"\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]P_^X][^\x07\x1b]*(?:\x07|\x1b\\)?|[ -/]*[0-~])"


def visible(text: str, keep: str = "") -> str:
    """Spells out control and invisible characters, except those in `keep`."""
    if text.isascii() and text.isprintable():
        return text
    shown = "".join(char if char.isprintable() or char in keep else _spell(char) for char in text)
    if shown.isascii():
        return shown
    return re.sub(_INVISIBLE, lambda m: m[0] if m[0] in keep else _spell(m[0]), shown)


def visible_prose(text: str) -> str:
    """Like `visible`, but lines, tabs, typographic spaces and emoji stay as they are."""
    return visible(text.replace("\r\n", "\n"), keep="\n\t\u00a0\u202f\u200c\u200d\ufe0f")


def _spell(char: str) -> str:
    return char.encode("unicode_escape").decode("ascii")


def one_line(text: str, limit: int = 300) -> str:
    line = " ".join(text[: limit * 8].split())
    return line if len(line) <= limit else line[: limit - 3] + "..."


def as_read_on_screen(output: str) -> str:
    """A program's output without colours, and without lines that it drew over."""
    plain = re.sub(_TERMINAL_CODES, "", output)
    if "\n" not in plain:
        # Some programs still end their lines with a bare carriage return.
        return plain.replace("\r", "\n")
    return "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in plain.split("\n"))


def clip(text: str, limit: int) -> str:
    """The head and tail of `text`, about `limit` characters in all. Redact first."""
    if len(text) <= limit:
        return text
    half = max(limit // 2, 1)
    return f"{text[:half]}\n[... middle left out ...]\n{text[-half:]}"


def size_in_words(size: float) -> str:
    for unit in ("B", "kB", "MB", "GB"):
        if size < 999.5:
            return f"{size:.1f} {unit}" if unit != "B" and size < 9.95 else f"{size:.0f} {unit}"
        size /= 1000
    return f"{size:.1f} TB"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
