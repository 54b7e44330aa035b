"""The paths given to programs whose rules record none, since they show no file's contents."""

from collections.abc import Sequence
from itertools import takewhile

from ai_cli.core.verdict import SimpleCommand
from ai_cli.safety import options

# Every operand is a path. The text lists the options that take a value, on GNU or BSD.
_LISTERS = {
    "ls": "IwTD= --ignore= --hide= --sort= --time= --time-style= --format= --block-size= --width=",
    "du": "BdtXI= --max-depth= --exclude= --threshold= --block-size= --time-style=",
    "df": "Btx= --type= --exclude-type= --block-size=",
    "stat": "cft= --format= --printf=",
    "file": "mfFeP= --separator= --exclude=",
    "tree": "LIPHoT= --filelimit= --charset= --sort= --timefmt=",
    "shasum": "a= --algorithm=",
    **dict.fromkeys(("wc", "cksum", "md5sum", "sha1sum", "sha256sum", "sha512sum"), "a="),
}
_INTERPRETERS = ("bash", "sh", "zsh", "python", "python3", "perl", "ruby", "php")
_GREP = "ABCmdD= -e|--regexp= -f|--file= --include= --exclude= --exclude-dir= --max-count="


def path_operands(program: str, command: SimpleCommand) -> Sequence[str]:
    # An empty word stands for one that is not known.
    words = [word or "" for word in command.arguments]
    if not words:
        return ()
    first = words[0]
    if program in _LISTERS:
        return [word for word in _read(words, _LISTERS[program]).operands if word != "-"]
    if program == "find":
        words = words[first in ("-H", "-L", "-P", "-E") :]
        return list(takewhile(lambda word: not word.startswith(("-", "(", "!")), words))
    if program == "grep":
        parsed = _read(words, _GREP)
        has_pattern = any(option.spellings[0] in ("-e", "-f") for option, _ in parsed.given)
        return [word for word in parsed.operands[0 if has_pattern else 1 :][-1:] if word != "-"]
    if program in ("cd", "pushd"):
        return [first] if len(words) == 1 and not first.startswith(("-", "+")) else ()
    if program in ("source", "."):
        return [first] if "/" in first else ()
    if program in _INTERPRETERS:
        return [first] if "." in first and not first.startswith("-") else ()
    if program == "unzip":
        archives = _read(words, "dP=").operands[:1]
        return [word for word in archives if word.endswith(".zip")]
    if program == "git":
        return _git(words)
    if program == "tar" and words[1:] and first.endswith("f") and first.lstrip("-").isalpha():
        if "c" in first:
            plain = not any(word.startswith("-") for word in words[2:]) and "C" not in first
            return words[2:] if plain else ()
        return [words[1]] if set(first) & set("xt") and words[1] != "-" else ()
    return ()


def _git(words: list[str]) -> Sequence[str]:
    """What is surely a path, and no revision or pattern."""
    if words[0] == "add":
        paths = _read(words[1:], "--pathspec-from-file= --chmod=").operands
    elif words[0] == "blame" and len(words) == 2:
        paths = words[1:]
    else:
        return ()
    return [path for path in paths if not any(mark in path for mark in ":*?[") and path[:1] != "-"]


def _read(words: Sequence[str], valued: str) -> options.Arguments:
    return options.read(words, options.table(valued), stops=False, single_dash=False)
