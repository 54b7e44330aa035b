"""The usual mix-ups of GNU and BSD tools, each with its cure. They need no manual page."""

import os
import re
from collections.abc import Iterator, Sequence

from ai_cli.safety.values import listed

# Programs whose options depend on the system.
DIFFERING = listed(
    "find sed date stat du ls cp mv rm ln mkdir touch head tail xargs grep sort base64 ps"
)
# A program, a pattern for its arguments with a newline before each, and what to say.
_NOT_ON_GNU = (
    ("sed", r"\n-i\n\n", "GNU sed takes -i without ''"),
    ("date", r"(?<!-d)\n-(?:v|j\b)", "GNU date has no -v or -j; use -d, as in -d '1 day ago'"),
    ("stat", r"\n-f\n?[^\n]*%", "GNU stat takes its format with -c, not -f"),
    ("find", r"\A\n-E\n", "GNU find has no -E; use -regextype posix-extended"),
    ("tail", r"\n-r(?:\n|$)", "GNU tail has no -r; use tac"),
    ("xargs", r"\A(?:\n-0)?\n-J", "GNU xargs has no -J; use -I"),
)
_NOT_ON_MACOS = (
    ("sed", r"\n-i\n(?:\d*,?\d*s[/|#]|/|\d+d)", "macOS sed needs -i '' to edit in place"),
    ("date", r"\n(?:-d\n|--date)", "macOS date has no -d; use -v, as in -v-1d, or -j -f"),
    ("stat", r"\n(?:-c|--format|--printf)", "macOS stat takes its format with -f, as in -f %z"),
    ("find", r"\n-printf\n", "macOS find has no -printf; use -exec stat -f"),
    ("grep", r"\A(?:\n-\w+)*\n-[inorhvw]*P", "macOS grep has no -P; use -E"),
    ("du", r"\n--max-depth", "macOS du has no --max-depth; use -d"),
    ("ps", r"\n--sort", "macOS ps has no --sort; use -r for CPU or -m for memory"),
    ("head", r"\n-n\n?-\d", "macOS head takes no negative count"),
)


def mismatches(name: str, path: str, words: Sequence[str | None], platform: str) -> Iterator[str]:
    table = {"linux": _NOT_ON_GNU, "darwin": _NOT_ON_MACOS}.get(platform, ())
    text = "".join("\n" + ("?" if word is None else word) for word in words)
    for program, pattern, sentence in table:
        if program == name and re.search(pattern, text) and _is_the_systems(path):
            yield sentence


def _is_the_systems(path: str) -> bool:
    real = os.path.realpath(path)
    return os.path.dirname(real) in ("/usr/bin", "/bin") and not real.endswith("box")
