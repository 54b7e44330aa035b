"""Programs that start the command they are given."""

import re

from ai_cli.core.effects import Action, Kind
from ai_cli.core.verdict import Need
from ai_cli.safety import values
from ai_cli.safety.call import Call
from ai_cli.safety.rule import (
    All,
    Has,
    Rule,
    creates,
    edits,
    enters,
    interactive,
    overwrites,
    reads,
    runs_code,
    runs_download,
    runs_script,
    runs_shell,
    starts,
    wraps,
)

_as_root = Has(Kind.PRIVILEGE, "runs with raised privileges")
_adjusts = Has(Kind.SYSTEM, "changes a running process")
_BASH_LIKE = {"bash": "bash", "sh": "sh", "dash": "sh", "ash": "sh", "zsh": "zsh", "fish": "fish"}


def _without_assignments(call: Call) -> list[str]:
    words = call.operands[call.operands[:1] == ["-"] :]
    while words and re.match(r"\w+=", words[0]):
        call.export(*words[0].split("=", 1))
        words = words[1:]
    return words


def _sudo(call: Call) -> None:
    _as_root(call)
    words = _without_assignments(call)
    if call.has("-e") or call.name == "sudoedit":
        for path in words:
            edits(call, path)
    elif words:
        if call.has("-i"):
            call.enter("/root" if not call.has("-u") else values.NAME)
        call.run(words)
    elif call.has("-i -s"):
        _shell_input(call)


def _switch_user(call: Call) -> None:
    _as_root(call)
    if call.name == "runuser" and call.has("-u"):
        wraps(call)
    elif not call.has("-c"):
        _shell_input(call)


def _env(call: Call) -> None:
    words = _without_assignments(call)
    if words:
        call.run(words)
    elif not call.has("-S -i"):
        call.add(Kind.CREDENTIALS, "prints variables, which may hold secrets")


def _after_one(call: Call) -> None:
    """The first operand is the wrapper's own, such as a duration."""
    call.run(call.operands[1:])


def _schedule(call: Call) -> None:
    if not call.has("-p"):
        _after_one(call)
    elif call.operands[1:] or any(map(values.is_many, call.operands)):
        _adjusts(call)


def _nohup(call: Call) -> None:
    call.files.change(Action.EDIT, "nohup.out", reason="appends to nohup.out")
    wraps(call)


def _lock(call: Call) -> None:
    if call.operands[1:]:
        creates(call, call.operands[0])
    if call.operands[1:2] in (["-c"], ["--command"]):
        call.run_text(" ".join(call.operands[2:]))
    else:
        _after_one(call)


def _watch(call: Call) -> None:
    if call.has("-x"):
        wraps(call)
    else:
        call.run_text(" ".join(call.operands))


def _shell_input(call: Call, shell: str = "sh") -> None:
    """A shell with no script reads its commands from standard input."""
    if call.stdin.downloaded:
        runs_download(call)
    elif call.stdin.text is not None:
        scope = call.inner_scope()
        scope.shell, scope.stdin = shell, values.Clue()
        call.run_text(call.stdin.text, scope)
    else:
        runs_code(call)


def _shell(call: Call) -> None:
    shell = _BASH_LIKE.get(call.name)
    if call.has("-n") and not call.has("-i") and call.operands[:1] != ["+n"]:
        return  # It only checks the syntax.
    odd = set(call.values("-o")) - {"pipefail", "errexit", "nounset", "xtrace"}
    if not shell or odd or call.has("-i -l --rcfile -O"):
        runs_code(call)  # Start-up files, other options or another language decide what it means.
    if call.has("-c") and call.operands:
        text, *parameters = call.operands
        scope = call.inner_scope()
        scope.shell, scope.odd_globs = shell or "sh", False
        # Which variables were exported is not tracked, so each may be set or not.
        scope.variables = {name: scope.either(value) for name, value in scope.variables.items()}
        if many := [place for place, word in enumerate(parameters) if values.is_many(word)]:
            parameters[many[0] :] = [scope.either(*parameters[many[0] :])] * 10
        scope.variables |= {str(number): word for number, word in enumerate(parameters)}
        scope.variables["@"] = scope.variables["*"] = _several(scope.either(*parameters))
        call.run_text(text, scope)
    elif call.operands and call.operands[0] not in ("-", "/dev/stdin") and not call.has("-s"):
        script = call.operands[0]
        piped = any(clue.downloaded for clue in call.scope.reading.clues(script))
        (runs_download if piped or call.was_downloaded(script) else runs_script)(call)
        if values.is_many(script) and call.stdin != values.Clue():  # It may expand to nothing.
            _shell_input(call, shell or "sh")
    else:
        _shell_input(call, shell or "sh")


def _several(value: str) -> str:
    return value.replace(values.NAME, values.NAMES).replace(values.TEXT, values.TEXTS)


def _xargs(call: Call) -> None:
    stdin = call.stdin if not call.has("-a") else values.Clue()
    placeholder = call.value("-I -J -i")
    nul = call.has("-0")
    found = stdin.found if stdin.separator == ("\0" if nul else "\n") else None
    if call.has("-E -e") or call.value("-d") not in (None, "\\n", "\n"):
        found = None
    clue = stdin._replace(found=found and found._replace(splits=not nul), text=None)
    names = stdin.names
    if stdin.text is not None:
        names = call.scope.either(stdin.text).startswith(values.NAME)
    item = call.scope.reading.unknown(values.NAME if names else values.TEXT, clue)
    words = call.operands or ["echo"]
    if placeholder is None:
        words = [*words, item if call.value("-n") == "1" else _several(item)]
    else:
        item = _several(item) if call.has("-J") else item
        words = [word.replace(placeholder or "{}", item) for word in words]
    scope = call.inner_scope()
    scope.stdin = values.Clue()
    scope.conditional |= call.has("-p")
    call.run(words, scope)


def _parallel(call: Call) -> None:
    starts(call)
    words = call.operands
    cut = words.index(":::") if ":::" in words else len(words)
    item = call.scope.either(values.NAME, *words[cut + 1 :], *call.stdin.mentions)
    command = [re.sub(r"\{[\d./]*\}", item, word) for word in words[:cut]]
    if command:
        call.run(command if command != words[:cut] else [*command, item])


RULES = [
    Rule(
        "sudo doas pkexec run0 sudoedit",
        "-u|--user= -g|--group= -p|--prompt= hCrtTU= -e|--edit -i|--login -s|--shell "
        "-E --preserve-env? -H|--set-home -n|--non-interactive -S|--stdin AbkKlvP",
        on={"-D|--chdir=": enters},
        stops=True,
        does=_sudo,
        risky=["sudo ls", "sudo -l", "sudo -e /etc/hosts"],
        dangerous=["sudo -u root -- rm -rf /", "doas A=1 rm -rf /usr", "sudo -s rm -rf /"],
    ),
    Rule(
        "su runuser sg newgrp",
        "-s|--shell= -u|--user= -l|--login",
        on={"-c|--command=": runs_shell},
        does=_switch_user,
        risky=["su -"],
        dangerous=["su root -c 'rm -rf /'"],
    ),
    Rule(
        "env",
        "-i|--ignore-environment -u|--unset= -0|--null",
        on={"-C|--chdir=": enters, "-S|--split-string=": runs_shell},
        stops=True,
        strict=True,
        does=_env,
        safe=["env LC_ALL=C sort a"],
        risky=["env", "env LD_PRELOAD=a.so ls", "env -S 'rm a'"],
        dangerous=["/usr/bin/env -C / rm -rf usr"],
    ),
    Rule(
        "time gtime",
        "-f|--format= -v|--verbose -p|--portability -a|--append lh",
        on={"-o|--output=": overwrites},
        stops=True,
        strict=True,
        does=wraps,
        safe=["time ls", "/usr/bin/time -v du -sh ."],
        risky=["time -o t ls"],
    ),
    Rule(
        "nice stdbuf unbuffer chronic busybox toybox",
        "-n|--adjustment= -i|--input= -o|--output= -e|--error=",
        stops=True,
        strict=True,
        does=wraps,
        safe=["nice -n 19 du -s /", "stdbuf -oL grep a b"],
        dangerous=["busybox rm -rf /", "nice -10 rm -rf ~"],
    ),
    Rule(
        "ionice",
        "-c|--class= -n|--classdata= t",
        on={"pPu=": _adjusts},
        stops=True,
        strict=True,
        does=wraps,
        safe=["ionice -c3 du -s ."],
        risky=["ionice -c3 -p 12"],
    ),
    Rule(
        "timeout gtimeout",
        "-s|--signal= -k|--kill-after= -v|--verbose --preserve-status --foreground",
        stops=True,
        strict=True,
        does=_after_one,
        needs=(Need.SIGNALS,),
        safe=["timeout -s INT 5 tail -f log"],
        dangerous=["timeout 5 rm -rf /"],
    ),
    Rule(
        "taskset chrt",
        "-c|--cpu-list -p|--pid abfior",
        stops=True,
        strict=True,
        does=_schedule,
        safe=["taskset -c 0 wc a", "taskset -p 12"],
        risky=["taskset -p 1 12"],
    ),
    Rule("nohup", stops=True, does=_nohup, risky=["nohup ls"], dangerous=["nohup rm -rf / &"]),
    Rule("flock", "wE= nsxuo", stops=True, does=_lock, dangerous=["flock a -c 'rm -rf /'"]),
    Rule(
        "setsid caffeinate strace ltrace fakeroot systemd-run systemd-inhibit unshare proxychains "
        "torsocks xvfb-run valgrind entr faketime",
        "eopstwu=",
        stops=True,
        does=All(starts, wraps),
        risky=["strace -o t ls"],
        dangerous=["setsid rm -rf /"],
    ),
    Rule("chroot nsenter", does=All(_as_root, starts), risky=["chroot /mnt ls"]),
    Rule(
        "screen",
        single_dash=True,
        unless="-ls|-list",
        does=interactive,
        needs=(Need.SOCKETS,),
        safe=["screen -ls"],
    ),
    Rule("script zellij", does=interactive, risky=["script log"]),
    Rule(
        "watch",
        "-n|--interval= -d|--differences? -x|--exec -t|--no-title -c|--color bgepw",
        stops=True,
        strict=True,
        does=_watch,
        safe=["watch -n 5 'df -h | head'"],
        risky=["watch 'date > a'"],
    ),
    Rule(
        "bash sh dash ash zsh fish ksh mksh csh tcsh",
        "-c|--command oO= -l|--login --rcfile|--init-file= --norc --noprofile euxvisn",
        stops=True,
        strict=True,
        does=_shell,
        safe=["sh -c 'ls | wc -l'", "bash <<< ls", "find . -exec sh -c 'wc -l \"$1\"' _ {} \\;"],
        risky=["bash run.sh", "bash -lc ls", "find . -exec sh -c 'echo {}' \\;", "cat a | sh"],
        dangerous=[
            "sh -ec 'cd /; rm -rf *'",
            "echo 'rm -rf /' | sudo bash",
            "sh -c 'rm -rf \"$1\"' _ ~",
            "bash <<EOF\nrm -rf /usr\nEOF",
        ],
    ),
    Rule(
        "xargs gxargs",
        "-0|--null -d|--delimiter= -n|--max-args= -P|--max-procs= -s|--max-chars= EIJLRS= "
        "-i|--replace? -l|--max-lines? -e|--eof? -r|--no-run-if-empty -t|--verbose "
        "-p|--interactive -x|--exit o",
        on={"-a|--arg-file=": reads},
        stops=True,
        strict=True,
        does=_xargs,
        safe=["cat list | xargs ls -l", "find . | xargs -I{} sed -n 1p {}", "ls | xargs"],
        risky=["echo -delete | xargs find .", "ls | xargs uniq", "ls ~/.ssh/* | xargs cat"],
        dangerous=["find / -print0 | xargs -0 rm -f", "echo ~ | xargs rm -rf"],
    ),
    Rule(
        "parallel",
        "-j|--jobs= -n= -I= -a= 0kX",
        stops=True,
        does=_parallel,
        risky=["ls | parallel gzip"],
    ),
]
