"""sh, zsh and fish are read with bash's grammar, and proved only where they mean the same."""

import re

_QUOTED = r"""'[^']*'|"(?:[^"\\]|\\.)*"|\\."""

# Matched against the command with its single-quoted text blanked out.
_EXPANSIONS = {
    "sh": r"\$\{\w+[\[/^,]",
    # Subscripts, modifiers and flags on a variable.
    "zsh": r"\$\w+(?:\[|:[A-Za-z&])|\$[=~^+]|\$#\w|\$\{\w+(?:\[|:[A-Za-z&])",
    "fish": r"`|\$\w+\[|\$(?![\w(\"])|\$\(\(|\)\[",
}
# Matched with all quoted text blanked out.
_BARE = {
    # dash reads `[[ a > b ]]` as a redirection, and the words after `&> file` as a new command.
    "sh": r"\[\[|(?<!\$)\(\(|&>+ *[^\s;|&]+ +[^\s;|&]|\{[^\s}]*(?:,|\.\.)",
    # `=program`, `>!`, `&!`, numeric globs, and directory stack entries.
    "zsh": r"(?:^|\s)=\w|[>&]!|>>\||<\d*-\d*>|(?:^|\s)~[\d+-]",
    "fish": r"<<|[<>]\(|>\?|>\||\[\[|[^\s;]\[|\s\[\S|\?|\{[^}]*\.\.|[^\s>&]&[^\s&>]|[;&|]#",
}


def differs_from_bash(command: str, shell: str) -> bool:
    if shell not in _EXPANSIONS:
        return False
    if shell != "zsh" and re.search(r"(?<!\S)\$'", command):
        return True
    pieces = re.findall(_QUOTED, command, re.S)
    if shell == "fish" and any(
        re.match(r"'.*\\['\\]|\\[\w]", piece, re.S) for piece in pieces
    ):  # fish has escapes inside single quotes, and character codes outside.
        return True
    expanding = re.sub(_QUOTED, lambda m: m[0] if m[0][0] == '"' else "_", command, flags=re.S)
    bare = re.sub(_QUOTED, "_", command, flags=re.S)
    return bool(re.search(_EXPANSIONS[shell], expanding) or re.search(_BARE[shell], bare))


def fish_as_bash(command: str) -> str:
    """Respells `(command)`, `; and` and `; or`, keeping every character in its place."""

    def respell(match: re.Match[str]) -> str:
        if match["inner"] is not None and not match["dollar"]:
            return f"`{match['inner']}`"
        if match["joiner"]:
            return ("&&" if match["joiner"] == "and" else "||").ljust(len(match[0]))
        return match[0]

    inner = r"""(?:'[^'`\\]*'|"[^"`\\]*"|[^()'"`\\])*"""
    pattern = rf"{_QUOTED}|(?P<dollar>\$)?\((?P<inner>{inner})\)|[;\n] *(?P<joiner>and|or)(?= )"
    return re.sub(pattern, respell, command, flags=re.S)


def fragments(command: str) -> list[tuple[int, str]]:
    """The stretches between operators, in which to look for disasters when parsing fails."""
    pattern = rf"(?:{_QUOTED}|\$\{{\w+\}}|[^;&|()\n'\"\\`])+"
    keywords = r"\s*(?:(?:do|then|else|if|while|until|and|or|not|begin|repeat \d+|[{!])\s+)*"
    found = []
    for match in re.finditer(pattern, command, re.S):
        lead = re.match(keywords, match[0])
        start = match.start() + (lead.end() if lead else 0)
        found.append((start, command[start : match.end()]))
    return found
