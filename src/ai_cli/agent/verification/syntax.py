"""Whether the user's own shell can parse the command. It runs nothing and reads no rc file."""

import re
from collections.abc import Iterator

from ai_cli.agent.verification.patience import ask
from ai_cli.agent.verification.step import Step

_PARSE_ONLY = {
    # Most people's bash has extglob on, and a command may switch it on for its later lines.
    "bash": ("--norc", "--noprofile", "-O", "extglob", "-n"),
    "zsh": ("-f", "-n"),
    "fish": ("--no-config", "-n"),
    "sh": ("-n",),
}
# Our grammar is bash's, so it accepts these, which fish or a plain sh may not.
_BASH_ONLY = r"\b(?:do|done|then|fi|esac|function)\b|(?:^|[;&|] *)\w+=|\$[{(?#@*$!']|[(){]|<<|\[\["
_POWERSHELL = (
    "$e = $null; $null = [System.Management.Automation.Language.Parser]::ParseInput("
    "$env:AI_CLI_TEXT, [ref]$null, [ref]$e); if ($e) { $e[0].Message; exit 1 }"
)


def errors(step: Step) -> Iterator[str]:
    name = step.shell.name
    if name == "powershell":
        complaint = _powershell_complaint(step)
    elif step.is_unix_shell and _is_doubtful(step):
        complaint = _complaint(step)
    else:
        return
    if complaint:
        yield f"{name} cannot parse it: {complaint}"


def _is_doubtful(step: Step) -> bool:
    if step.verdict.syntax_error or not step.understood:
        return True
    return step.shell.name in ("fish", "sh") and bool(re.search(_BASH_ONLY, step.text))


def _complaint(step: Step) -> str:
    shell = step.shell
    # On stdin, since `fish -n -c` succeeds whatever it finds.
    result = ask([shell.path, *_PARSE_ONLY[shell.name]], {"HOME": step.facts.home}, text=step.text)
    lines = [line for line in result.stderr.splitlines() if "warning:" not in line]
    if result.returncode <= 0 or not lines:
        return ""
    # `zsh -n` also expands some words, and then complains of globs and variables.
    if shell.name == "zsh" and not re.search("parse error|unmatched|expected", lines[0]):
        return ""
    return re.sub(r"^\S+?:(?: line)?(?: ?\d+:)? ", "", lines[0])


def _powershell_complaint(step: Step) -> str:
    # PowerShell takes a third of a second to start, so it is asked only about unpaired marks.
    bare = re.sub(r"""`.|'[^']*'|"(?:[^"`]|`.)*\"""", "_", step.text).rstrip()
    paired = all(bare.count(left) == bare.count(right) for left, right in ("()", "{}", "[]"))
    if paired and not re.search(r"""['"]|\|$|; *(?:do|then) """, bare):
        return ""
    result = ask(
        [step.shell.path, "-NoLogo", "-NoProfile", "-NonInteractive", "-Command", _POWERSHELL],
        {**step.facts.environment, "AI_CLI_TEXT": step.text},
    )
    return result.stdout.strip() if result.returncode == 1 else ""
