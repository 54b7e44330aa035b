import os
import subprocess
import threading

import pytest

MAN = r""".TH TOOL 1
.SH OPTIONS
.TP
\fB\-a\fR, \fB\-\-all\fR
everything
.TP
.B \-q
quiet
.TP
\fB\-n\fR, \fB\-\-lines\fR=\fI\,COUNT\/\fR
so many
.TP
.B \-\-[no\-]color
.\" \-\-secret is only a comment
"""
MDOC = """.Dd May 1, 2020
.Dt TOOL 1
.Sh SYNOPSIS
.Nm
.Op Fl aq
.Bl -tag
.It Fl a , Fl Fl all
everything
.It Fl q
quiet
.It Fl n Ar count , Fl -lines Ns = Ns Ar count
so many
.It Fl -color
.El
"""


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish", "sh"])
@pytest.mark.parametrize(
    "command", ["nosuch a.txt", "sudo nosuch", "ls | xargs nosuch", "find . -exec nosuch '{}' +"]
)
def test_a_missing_program(machine, shell, command):
    assert machine.check(command, shell=shell) == ["nosuch is not installed"]


def test_names_an_installed_stand_in(machine):
    machine.environment["PATH"] = f"{machine.prefix}/bin"
    machine.install("python3")
    assert machine.check("python") == ["python is not installed; python3 is"]


@pytest.mark.parametrize(
    "commands",
    [
        ["shopt -s dotglob; compgen -c; declare -p"],
        ["command -v nosuch >/dev/null && nosuch"],
        ["nosuch || ls"],
        ["nosuch() { ls; }; nosuch"],
        ["PATH=./bin:$PATH nosuch"],
        ["ssh host nosuch /missing"],
        ["busybox nosuch"],
        ["nvm use 22"],
        ["sudo apt-get install nosuch", "nosuch"],
        ["npm install -g nosuch", "nosuch"],
        ["pip install nosuch", "nosuch"],
        ["cp run.sh ../prefix/bin/nosuch", "nosuch"],
        ["alias nosuch=ls", "nosuch"],
    ],
)
def test_programs_that_may_be_there(machine, commands):
    assert "nosuch" not in str(machine.check(*commands))
    assert "nvm" not in str(machine.check(*commands))


def test_the_users_aliases_and_functions_exist(machine):
    assert machine.check("ll", aliases={"ll": "ls -l"}) == []
    assert machine.check("up", functions=frozenset({"up"})) == []
    machine.write(machine.home / ".zshrc", "alias gst='git status'\n")
    assert machine.check("gst", shell="zsh") == []
    assert machine.check("gst") == ["gst is not installed"]
    machine.write(machine.home / ".config/fish/functions/up.fish")
    assert machine.check("up", shell="fish") == []


def test_a_path_entry_that_hangs_is_given_up(machine, monkeypatch):
    released, access = threading.Event(), os.access

    def hanging(path, mode):
        if str(path).startswith(str(machine.prefix)):
            released.wait()
        return access(path, mode)

    monkeypatch.setattr(os, "access", hanging)
    try:
        assert machine.check("cat b.md; nosuch") == ["b.md does not exist"]
    finally:
        released.set()


@pytest.mark.parametrize(("page", "ending"), [(MAN, ".1.gz"), (MDOC, ".1")], ids=["man", "mdoc"])
def test_options_are_those_of_the_manual(machine, page, ending):
    machine.install("tool", page, ending)
    for right in (
        "-aq",
        "-an5z",
        "-n -z",
        "--lines -z",
        "--al",
        "--no-color",
        "-5",
        "x -z",
        "-- -z",
    ):
        assert machine.check(f"tool {right}") == [], right
    for wrong, option in {"-z": "-z", "-aqz": "-z", "--all --secret=1": "--secret"}.items():
        assert machine.check(f"tool {wrong}") == [f"tool has no option {option} here"]


def test_no_evidence_no_finding(machine):
    machine.install("bare")
    machine.install("stub", ".TH STUB 1\nSee the info pages, or \\-\\-help.\n")
    machine.install("shy", MAN, body="# --hidden\n")
    machine.install("ls")  # The system's page describes another ls.
    assert machine.check("bare -z; stub -z; shy --hidden; ls --newest") == []


def test_a_manual_is_read_once_and_again_after_an_upgrade(machine, monkeypatch):
    machine.install("tool", MAN)
    assert machine.check("tool -z")
    with monkeypatch.context() as patch:
        patch.delattr("ai_cli.agent.verification.roff.read_options")
        assert machine.check("tool -z")
    machine.install("tool", MAN + ".TP\n.B \\-z\nnew in this version\n")
    assert machine.check("tool -z") == []


def test_git_subcommands_have_their_own_pages(machine):
    machine.environment["PATH"] = f"{machine.prefix}/bin"
    machine.install("git")
    machine.write(machine.prefix / "share/man/man1/git-log.1", MAN)
    machine.write(machine.prefix / "share/man/man1/git-show.1", ".B \\-x\n.B \\-y\n")
    assert machine.check("git log main --all; git show -x --all") == []
    assert machine.check("git log main -x") == ["git log has no option -x here"]


def test_an_invented_git_command_is_no_alias(machine):
    assert machine.check("git undo") == ["git has no command undo"]
    setting = ["git", "config", "--global", "alias.undo", f"!touch {machine.home}/ran"]
    subprocess.run(setting, env=machine.environment, check=True)
    assert machine.check("git undo") == []


def test_find_needs_an_end_to_exec(machine):
    assert machine.check("find . -exec ls {} ;") == ["find's -exec must end with \\; or {} +"]


@pytest.mark.parametrize(
    ("gnu", "bsd"),
    [
        ("sed -i s/a/b/ a.txt", "sed -i '' s/a/b/ a.txt"),
        ("date -d yesterday", "date -v-1d"),
        ("stat -c %s a.txt", "stat -f %z a.txt"),
    ],
)
def test_gnu_and_bsd_are_told_apart(machine, gnu, bsd):
    assert machine.check(gnu) == []
    assert machine.check(bsd)[0].startswith("GNU ")
    assert machine.check(gnu, platform="darwin")[0].startswith("macOS ")
    machine.install(gnu.split()[0])  # As Homebrew's GNU tools do, it comes first on PATH.
    assert machine.check(gnu, platform="darwin") == []


@pytest.mark.parametrize(
    "command",
    [
        "git log -Sfoo -i --since='1 week ago' --no-merges -3 -- a.txt",
        "git branch --sort -committerdate -vv",
        "git commit -am '-x fix' --amend --no-edit",
        "git stash list --date=local; git shortlog -sne --all",
        "tar -czvf o.tgz docs --exclude='*.log'",
        "ps -aux --sort -rss; ps -efH; ps -axww -o pid",
        "head -n -2 a.txt; tail -100f a.txt; date --date -1day; date -Iseconds",
        "grep -rniE --include='*.py' -A3 -e -x .",
        "find . -perm -u+x -mtime -1 -newermt 2020-01-01 -name -foo -printf -x",
        "timeout -s KILL 5 ls -1tr; sudo -u x ls -l; perl -pi -e s/a/b/ a.txt",
        "lsof -iTCP -sTCP:LISTEN -nP; ss -tulpn; chmod -x run.sh",
    ],
)
def test_right_options_of_real_programs(machine, command):
    assert machine.check(command) == []
