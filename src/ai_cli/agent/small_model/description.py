"""One line on what a command does, from what we know ourselves. A model would take seconds."""

import re
from collections.abc import Iterable

from ai_cli.agent.small_model.bank import BLANK, Example
from ai_cli.agent.small_model.spelling import PLAIN_WORD, plainly
from ai_cli.core.verdict import SimpleCommand, Verdict

_MOST_STEPS = 4
# Each is true of the program whatever its arguments, unless an option listed with it says more.
_STEPS = """
    awk: process text; basename: take the last part of a path; base64: convert base64
    cat: read files; cd: change folder; chmod: change permissions; chown: change the owner
    cp: copy; curl: make a web request; cut: pick columns; df: report disk space; diff: compare
    dirname: take the folder of a path; du: measure disk usage; echo printf: print text
    file: identify file types; find: find files; find -delete: find files and delete them
    find -type d: find folders; free: report memory; grep rg egrep: search text
    gzip bzip2 xz: compress or decompress; gunzip: decompress; head: keep the start
    jq: process JSON; kill pkill killall: signal processes; ln: make a link; ls: list files
    lsof: look up open files; md5sum sha1sum sha256sum shasum: compute checksums
    mkdir: make a folder; mv: move or rename; pgrep ps: look up processes; rm: delete
    rmdir: remove empty folders; sed: transform text; sed -i: edit in place; sort: sort
    stat: read file details; tail: keep the end; tee: write to a file; touch: create or touch a file
    tr: change characters; truncate: set a file's size; uniq: compare neighbouring lines
    uniq -c: count repeats; wc: count; wc -l: count lines; wc -w: count words; wc -c: count bytes
    wget: download; which: locate a program; zip: update a zip archive
    git add: stage changes; git blame: show who wrote each line; git commit: commit
    git diff: show differences; git log: list commits; git status: show the repository's state
"""


def describe(verdict: Verdict, examples: Iterable[Example]) -> str:
    """The words of the example that it follows, or else its steps."""
    command = plainly(verdict.command)
    known = (_as_example(command, example) for example in examples)
    text = next(filter(None, known), "") or _steps(verdict)
    return text and f"{text[0].upper()}{text[1:]}."


def _as_example(command: str, example: Example) -> str:
    if example.command.partition(" ")[0] != command.partition(" ")[0]:
        return ""
    seen: set[str] = set()

    def group(blank: re.Match[str]) -> str:
        name = blank[1]
        if name in seen:
            return f"(?P={name})"
        seen.add(name)
        shapes = {"n": r"\d+", "n2": r"\d+", "beside": rf"(?:{PLAIN_WORD}/)?"}
        return f"(?P<{name}>{shapes.get(name, PLAIN_WORD)})"

    marked = plainly(re.sub(BLANK, r"@@\1@@", example.command))
    found = re.fullmatch(re.sub(r"@@(\w+)@@", group, re.escape(marked)), command)
    if not found:
        return ""
    values = found.groupdict()
    values.setdefault("file", values.get("base", ""))
    wording = example.wordings[0]
    if values.get("here") == ".":
        wording = re.sub(r" (in|of) \{here\}", "", wording)
    return re.sub(BLANK, lambda blank: values[blank[1]], wording)


def _steps(verdict: Verdict) -> str:
    table = {}
    for entry in re.split(r"[;\n]", _STEPS.strip()):
        subject, _, step = entry.strip().partition(": ")
        is_one = " -" in subject or subject.startswith("git ")
        table.update(dict.fromkeys([subject] if is_one else subject.split(), step))
    commands = sorted(verdict.commands, key=lambda command: command.span.start)
    if any(command.program is None for command in commands):
        return ""
    steps = [
        _step(command, table) for command in commands if command.program not in ("xargs", "sudo")
    ]
    steps = [step for place, step in enumerate(steps) if step not in steps[place - 1 : place]]
    if len(steps) > _MOST_STEPS:
        steps[_MOST_STEPS - 1 :] = [f"{len(steps) - _MOST_STEPS + 1} more steps"]
    return ", then ".join(steps)


def _step(command: SimpleCommand, table: dict[str, str]) -> str:
    name = " ".join([command.program or "", *command.subcommand])
    arguments = f" {' '.join(filter(None, command.arguments))} "
    for subject, step in table.items():
        program, _, option = subject.partition(" -")
        if option and program == name and f" -{option} " in arguments:
            return step
    return table.get(name) or f"run {name}"
