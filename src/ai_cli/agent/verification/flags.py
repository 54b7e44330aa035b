"""Whether a program's options exist in the installed version."""

import os
import re
from collections.abc import Iterator, Sequence

from ai_cli.agent.verification import flavours
from ai_cli.agent.verification.manuals import Manual, manual
from ai_cli.agent.verification.patience import ask
from ai_cli.agent.verification.programs import BUILTINS
from ai_cli.agent.verification.step import Step
from ai_cli.core.effects import Kind
from ai_cli.core.verdict import SimpleCommand
from ai_cli.safety.call import find_rule
from ai_cli.safety.values import listed

# Options after an operand are still their own. Any other program may be passing them on.
_OWN_ALL_OPTIONS = listed(
    "ls cp mv rm mkdir rmdir ln touch cat head tail wc sort uniq cut du df stat date grep "
    "sed diff tar gzip gunzip zip curl wget rsync chown chgrp file tree paste split comm join "
    "shuf tee free systemctl journalctl md5sum sha256sum lsblk ss netstat"
)
# Their pages leave options to other pages, or their arguments only look like options.
_UNCHECKED = listed(
    "bash sh zsh fish dash ksh cc gcc g++ c++ clang clang++ ld java expr seq chmod pkill killall "
    "apt apt-get apt-cache npm npx node pip pip3 egrep fgrep rgrep zgrep zegrep bzgrep xzgrep zcat "
    "zdiff zcmp zless ffmpeg ffprobe convert magick mogrify identify openssl ip stty tput man "
    # In some shells these are builtins, and the page is another program's.
    "print which log"
)
# They also take the options of `git log`, which their own pages only point to.
_LIKE_GIT_LOG = listed(
    "show diff shortlog blame annotate reflog stash whatchanged rev-list cherry-pick revert "
    "format-patch diff-tree diff-index diff-files range-diff bundle fast-export"
)
_GIT_PASSES_ON = listed("bisect submodule difftool mergetool lfs svn filter-branch rev-parse help")
_FIND_RUNS = ("-exec", "-execdir", "-ok", "-okdir")
_LARGEST_PROGRAM = 20_000_000


def wrong(step: Step) -> Iterator[str]:
    for position, name, command in step.local_commands():
        if not command.arguments or name in BUILTINS or name in _UNCHECKED or "/" in name:
            continue
        if name in step.facts.functions or not _may_be_wrong(name, command):
            continue
        if not (path := step.installed.any_copy(name)):
            continue
        found = next(_problems(step, name, path, command), None)
        # Most replies are right, so only now is all of PATH searched for the copy that would run.
        if found and (first := step.installed.first_copy(name)):
            if not os.path.samefile(first, path):
                found = next(_problems(step, name, first, command), None)
            if found and not _may_be_replaced(step, position):
                yield found


def _may_be_wrong(name: str, command: SimpleCommand) -> bool:
    if name == "git" and not command.subcommand:
        return True
    # Our rules list the options of GNU and BSD together.
    rule = find_rule(name)
    vouched = rule and not rule.raw and command.familiar and name not in flavours.DIFFERING
    return not vouched and any(word and word[0] == "-" for word in command.arguments)


def _may_be_replaced(step: Step, position: int) -> bool:
    return "PATH=" in step.text or any(
        effect.kind in (Kind.SYSTEM, Kind.SCRIPT) for effect in step.before(position)
    )


def _problems(step: Step, name: str, path: str, command: SimpleCommand) -> Iterator[str]:
    words = command.arguments
    yield from flavours.mismatches(name, path, words, step.facts.platform)
    if name == "git":
        yield from _git(step, path, command)
    elif name == "find":
        yield from _find(path, words)
    elif page := manual(path, name):
        for option in _unknown(words, page, name in _OWN_ALL_OPTIONS):
            # ps also takes the letters of its BSD options after a dash.
            if not _is_undocumented(option, path) and (name != "ps" or option[1] == "-"):
                yield f"{name} has no option {option} here"


def _unknown(words: Sequence[str | None], page: Manual, after_operands: bool) -> Iterator[str]:
    may_be_value = False
    for word in words:
        if word == "--":
            return
        if not word or word[0] != "-" or word == "-":
            if not after_operands:
                return
            may_be_value = False
        elif may_be_value or not re.match(r"--?[A-Za-z]", word):
            may_be_value = word not in page.bare
        elif word.startswith("--"):
            option, equals, _ = word.partition("=")
            if not _has_long(page, option):
                yield option
            may_be_value = not equals and option not in page.bare
        elif word.partition("=")[0] in page.named or (word[2:] and f"-{word}" in page.named):
            may_be_value = word not in page.bare
        else:
            # In a cluster, all that follows an option which takes a value is that value.
            letters = [f"-{letter}" for letter in word[1:] if not letter.isdigit()]
            first = next((letter for letter in letters if letter not in page.bare), None)
            if first and first not in page.named and first[1].isalpha() and first != "-h":
                yield first
            may_be_value = first == word[0] + word[-1]


def _has_long(page: Manual, option: str) -> bool:
    if option in ("--help", "--version") or option[1:] in page.named:
        return True
    positive = option.replace("--no-", "--", 1)
    # Most programs take any abbreviation.
    return any(each.startswith((option, positive, f"--no-{option[2:]}")) for each in page.named)


def _is_undocumented(option: str, program: str) -> bool:
    """The program's file holds the name of a long option that its page leaves out."""
    if not option.startswith("--"):
        return False
    with open(program, "rb") as file:
        contents = file.read(_LARGEST_PROGRAM)
    name = option[2:].encode()
    return b"\0%s\0" % name in contents or b"--" + name in contents


def _find(path: str, words: Sequence[str | None]) -> Iterator[str]:
    page = manual(path, "find")
    running, previous = "", ""
    for word in words:
        if running:
            running = "" if word in (";", "+", None) else running
        elif word in _FIND_RUNS:
            running = word
        elif page and word and word not in page.named and re.fullmatch(r"--?[a-z][a-z_-]+", word):
            is_value = previous.startswith("-") and previous not in page.bare
            if not is_value and not word.startswith("-newer"):
                yield f"find has no option {word} here"
        previous = word or ""
    if running:
        yield f"find's {running} must end with \\; or {{}} +"


def _git(step: Step, path: str, command: SimpleCommand) -> Iterator[str]:
    words = command.arguments
    if not command.subcommand:
        name = words[0]
        if name and name[0] != "-" and not manual(path, f"git-{name}"):
            listing = "--list-cmds=main,others,alias"
            known = ask([path, listing], step.facts.environment, command.folder).stdout.split()
            if known and name not in known and not step.earlier and "alias." not in step.text:
                yield f"git has no command {name}"
        return
    name = command.subcommand[0]
    if name in _GIT_PASSES_ON or not (page := manual(path, f"git-{name}")):
        return
    if name in _LIKE_GIT_LOG and (log := manual(path, "git-log")):
        page = Manual(page.named | log.named, page.bare | (log.bare - page.named))
    for option in _unknown(words[words.index(name) + 1 :], page, after_operands=name != "config"):
        yield f"git {name} has no option {option} here"
