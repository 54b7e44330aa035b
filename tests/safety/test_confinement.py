import os
import pty
import socket
import subprocess
import sys

import pytest

from ai_cli.core.verdict import Facts
from ai_cli.execution.confinement import landlock, seccomp, syscalls
from ai_cli.execution.confinement.readonly import protections, read_only
from ai_cli.execution.confinement.repository import git_programs
from ai_cli.safety.assess import assess


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "file").write_text("b\na\n")
    (tmp_path / "empty").mkdir()
    return tmp_path


def verdict_of(command, folder):
    facts = Facts("bash", str(folder), str(folder), {}, "linux", git_programs=git_programs)
    return assess(command, facts)


def run(command, folder, judged_as=None, confined=True, **streams):
    """`judged_as` stands for a mistake in the rules: the confinement is that command's."""
    verdict = verdict_of(judged_as or command, folder)
    assert verdict.risk == "safe", verdict.reasons
    with read_only(verdict) as confinement:
        assert confinement
        environment = {"PATH": os.environ["PATH"] + ":/usr/sbin", "HOME": str(folder)}
        return subprocess.run(
            ["bash", "-c", command],
            cwd=folder,
            env=environment | (dict(confinement.environment) if confined else {}),
            preexec_fn=confinement.enter if confined else None,
            text=True,
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams,
        )


def state(folder):
    return {path: (path.lstat().st_ctime_ns, path.lstat().st_size) for path in folder.rglob("*")}


def python(code):
    return f'{sys.executable} -IS -c "import os, socket; {code}"'


@pytest.mark.parametrize("judged_as", ["ls", "lsof"])
@pytest.mark.parametrize(
    "command",
    [
        "echo x > file",
        "echo x >> file",
        "echo x > new",
        "rm file",
        "mv file new",
        "ln -s file new",
        "ln file new",
        "mkdir new",
        "rmdir empty",
        "mkfifo new",
        "chmod 600 file",
        "chown $(id -u) file",
        "touch -c file",
        python("os.truncate('file', 0)"),
        python("os.setxattr('file', 'user.a', b'1')"),
    ],
)
def test_changes_to_files_are_refused(command, judged_as, folder):
    before = state(folder)
    assert run(command, folder, judged_as).returncode != 0
    assert state(folder) == before
    assert run(command, folder, judged_as, confined=False).returncode == 0


@pytest.mark.parametrize("judged_as", ["ls", "lsof", "timeout 1 ls"])
def test_signals_to_other_processes_are_refused(judged_as, folder):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as other:
        result = run(f"kill {other.pid}", folder, judged_as)
        scoped = "timeout" not in judged_as or landlock.version() >= landlock.SCOPES_SIGNALS
        assert (result.returncode != 0) == scoped
    assert (other.returncode == 0) == scoped


def test_sockets_are_refused_but_for_the_kind_that_is_needed(folder):
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(socket.AF_UNIX) as local:
        local.bind(str(folder / "s"))
        local.listen()
        over_tcp = python(f"socket.create_connection({tcp.getsockname()})")
        over_unix = python("socket.socket(socket.AF_UNIX).connect('s')")
        for judged_as in ("ls", "ip addr", "docker ps", "systemctl status"):
            assert "PermissionError" in run(over_tcp, folder, judged_as).stderr
        assert "PermissionError" in run(python("socket.socket(2, 2)"), folder, "ls").stderr
        assert "PermissionError" in run(over_unix, folder, "ls").stderr
        assert run(over_unix, folder, "docker ps").returncode == 0
        assert run(over_unix, folder, "systemctl status").returncode == 0


@pytest.mark.parametrize(
    "command",
    [
        "lsof -nP -iTCP:{port} 2>/dev/null",
        "lsof -t -i :{port} | xargs ps -o pid,comm -p",
        "ss -ltnp 'sport = :{port}'",
        "readlink /proc/{pid}/cwd",
        "kill -0 {pid} && echo alive",
        "ip -o link show lo",
        "seq 200000 | sort -S 100k -r | tail -n 1",
        "wc -c <<< $(seq 50000)",
        "seq 9 | tac",
        "diff <(sort file) file",
        "timeout 0.1 sleep 30; echo $?",
        "echo a > /dev/null && echo b > /dev/stdout",
        "ls -l file",
        "zgrep a file; pgrep -P {pid} -x none",
    ],
)
def test_the_answers_are_the_same(command, folder):
    with socket.create_server(("127.0.0.1", 0)) as server:
        command = command.format(port=server.getsockname()[1], pid=os.getpid())
        free, confined = run(command, folder, confined=False), run(command, folder)
    assert free.stdout
    assert (confined.stdout, confined.stderr) == (free.stdout, free.stderr)
    assert confined.returncode == free.returncode


def test_the_callers_file_and_terminal_stay_writable(folder):
    with open(folder / "out", "w") as out:
        run("echo a > /dev/stdout", folder, stdout=out)
    assert (folder / "out").read_text() == "a\n"
    outer, inner = pty.openpty()
    run("echo b > /dev/stderr", folder, stderr=inner)
    assert os.read(outer, 10) == b"b\r\n"
    os.close(outer)
    os.close(inner)


def test_the_private_folder_is_removed(folder):
    scratch = run("printenv TMPDIR", folder, "ls").stdout.strip()
    assert scratch
    assert not os.path.exists(scratch)


def git(folder, *arguments):
    subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True)


def test_git_status_is_the_same_and_leaves_the_index_alone(folder):
    git(folder, "init")
    git(folder, "add", "file")
    os.utime(folder / "file", (1, 1))
    before = state(folder)
    assert run("git status -s; git diff", folder).stdout == "A  file\n"
    assert state(folder) == before


@pytest.mark.parametrize(
    "key", ["core.fsmonitor", "core.pager", "diff.external", "diff.a.textconv", "filter.a.clean"]
)
def test_a_repository_that_starts_programs_is_not_safe_to_ask(key, folder):
    git(folder, "init", "inner")
    git(folder / "inner", "config", "core.fsmonitor", "false")
    assert verdict_of("git -C inner status", folder).risk == "safe"
    git(folder / "inner", "config", key, "./program")
    assert verdict_of("git status", folder).risk == "safe"
    for command in ("git -C inner status", "cd inner && git log", "git --git-dir=inner/.git diff"):
        assert key in verdict_of(command, folder).reasons[0]


def test_the_aarch64_filter_uses_that_architectures_numbers():
    nothing = seccomp.Allowed(*[False] * len(seccomp.Allowed._fields))
    compared = {value for _, _, _, value in seccomp.program(nothing, "aarch64", 1)}
    assert {0xC00000B7, 53, 129, 198} <= compared  # fchmodat, kill and socket
    assert syscalls.ATTRIBUTES["chmod"][0] not in compared


def test_doctor_names_both_protections():
    assert [(f.subject, f.level) for f in protections()] == [("Landlock", "ok"), ("seccomp", "ok")]
