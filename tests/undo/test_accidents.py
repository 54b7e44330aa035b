"""`kill -9` at every step, a full disk, and calls side by side."""

import itertools
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from ai_cli.execution.undo.closing import recover
from tests.support.user import AI
from tests.undo.world import World, differences, in_child, scratch

TREE = """mkdir -p d/sub moved; echo 1 > d/sub/x; echo 2 > d/y; ln -s y d/link; echo 3 > moved/z
echo old > edited; echo shared > twin; ln twin other; echo 4 > a; echo 5 > b; echo 6 > mode"""
COMMAND = (
    "rm -r d; echo new > edited; echo changed > twin; mv a b; mv moved away; "
    "chmod 600 mode; mkdir made; echo 7 > made/file; echo 8 > d"
)
WRITES = ("os.link", "os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.chmod", "os.utime")
WRITES += ("os.symlink", "os.chown", "shutil.copyfile")


def killed_at(step, job):
    """False if `job` ended before its change number `step`."""

    def doomed():
        count = itertools.count()

        def hook(event, arguments):
            is_write = event in WRITES or (event == "open" and arguments[2] & os.O_WRONLY)
            if is_write and next(count) == step:
                os.kill(os.getpid(), signal.SIGKILL)

        sys.addaudithook(hook)
        job()

    status = in_child(doomed)
    assert status in (0, -signal.SIGKILL)
    return status != 0


def worlds(store_parent=None):
    for step in itertools.count():
        with scratch() as root, scratch(store_parent) as elsewhere:
            world = World(root, rehearses=False, store=f"{elsewhere}/undo")
            world.sh(TREE)
            yield step, world


def test_a_killed_backup_changes_nothing_and_leaves_nothing():
    for step, world in worlds():
        original = world.tree()
        was_killed = killed_at(step, lambda world=world: world.back_up(COMMAND))
        recover(world.store)
        assert not differences(original, world.tree())
        assert (world.folder / "d/y").stat().st_nlink == 1
        assert not os.path.exists(world.store.folder) or not os.listdir(world.store.folder)
        if not was_killed:
            break
    assert step > 15


def test_when_killed_after_the_run_every_old_byte_is_back_or_named():
    for step, world in worlds():
        original = world.tree()
        backup = world.back_up(COMMAND)
        world.sh(COMMAND)
        was_killed = killed_at(step, backup.finish)
        backup._claims.close()
        steps = world.undo().steps
        now = [content for *_, content in world.tree().values()]
        now += [open(step.saved_as, "rb").read() for step in steps if step.saved_as]  # noqa: SIM115
        # What lies under `d` waits for the file that has taken the folder's name.
        if world.folder.joinpath("d").is_file():
            world.sh("mv d d.new")
            world.undo(1)
            now += [content for *_, content in world.tree().values()]
        assert {content for *_, content in original.values()} <= set(now), step
        if not was_killed:
            break
    assert step > 5


@pytest.mark.parametrize("store_parent", [None, "/dev/shm"], ids=["same disk", "other disk"])
def test_a_killed_undo_can_be_finished(store_parent):
    for step, world in worlds(store_parent):
        original = world.tree(folder_times=False)
        world.run(COMMAND)
        was_killed = killed_at(step, world.undo)
        world.undo()
        assert not differences(original, world.tree(folder_times=False)), step
        assert (world.folder / "twin").samefile(world.folder / "other")
        if not was_killed:
            break
    assert step > 30


def on_a_small_disk(user, script):
    """The home folder is a file system of 2 MB, seen by this script alone."""
    view = ["--dev-bind", "/", "/", "--size", "2000000", "--tmpfs", str(user.home)]
    start = "mkdir ~/project; cd ~/project; fill() { cat /dev/zero > ~/filler; } 2> /dev/null\n"
    return user.run(*view, "bash", "-c", start + script, program="bwrap")


def test_with_a_full_disk_a_promised_command_does_not_run(user):
    result = on_a_small_disk(user, "echo mine > a; fill; ai --yes --run 'rm a'; echo $?; cat a")
    assert result.stdout.split() == ["130", "mine"]
    assert "No space left" in result.stderr


def test_a_file_with_no_room_for_its_copy_is_not_promised(user):
    result = on_a_small_disk(user, "head -c 1200000 /dev/urandom > a; ai --check ': > a'")
    assert "cannot be undone: no room on the disk" in result.stdout


@pytest.mark.parametrize("cause", ["No space left", "Read-only file system"])
def test_with_a_store_out_of_order_a_file_on_another_disk_stays(user, cause):
    with scratch() as elsewhere:
        script = f"cd {elsewhere}; echo mine > v; ai -y --run 'rm v'; echo $?; cat v"
        if cause == "No space left":
            result = on_a_small_disk(user, f"fill; {script}")
        else:
            view = ["--dev-bind", "/", "/", "--ro-bind", str(user.home), str(user.home)]
            result = user.run(*view, "bash", "-c", script, program="bwrap")
    assert result.stdout.split() == ["130", "mine"]
    assert f"{user.home}/.ai-cli/undo failed: {cause}" in result.stderr
    assert ("no room" in result.stderr) == (cause == "No space left")


def test_a_file_with_no_room_for_its_copy_is_not_overwritten_unasked(user):
    script = "head -c 1200000 /dev/urandom > a; ai -y --run ': > a'; echo $?; wc -c < a"
    assert on_a_small_disk(user, script).stdout.split() == ["130", "1200000"]


def interrupted(user, *words):
    """Ctrl+C comes as the first hard link is made."""
    start = (
        "import signal, sys; from ai_cli.__main__ import main; "
        "signal.signal(2, signal.default_int_handler); "
        "sys.addaudithook(lambda event, _: event == 'os.link' and signal.raise_signal(2)); main()"
    )
    return user.run("-c", start, *words, program=sys.executable)


def test_an_interrupted_backup_or_undo_says_how_things_stand(user):
    (user.folder / "a").write_text("x")
    result = interrupted(user, "-y", "--run", "rm a")
    assert (result.returncode, "Nothing was run" in result.stderr) == (130, True)
    assert user.run("-y", "--run", "rm a").returncode == 0
    result = interrupted(user, "undo", "-y")
    assert (result.returncode, "run ai undo again to finish" in result.stderr) == (130, True)
    user.run("undo", "-y")
    assert (user.folder / "a").read_text() == "x"


def test_a_disk_that_is_full_at_the_undo_loses_nothing(user):
    script = """seq 9999 > a; seq 5000 > b; seq 7000 > c; ln c d; cksum *
    ai --yes --run 'rm a; echo x > b; echo y > c'; fill; ai undo --yes
    rm ~/filler; ai undo --yes; cksum *"""
    lines = on_a_small_disk(user, script).stdout.splitlines()
    assert len(lines) == 8
    assert lines[:4] == lines[4:]


def test_a_command_that_fills_the_disk_loses_nothing(user):
    script = """seq 9999 > a; cksum a; ai --yes --run 'rm a; cat /dev/zero > big'
    rm big; ai undo --yes; cksum a"""
    before, after = on_a_small_disk(user, script).stdout.splitlines()
    assert before == after


def test_calls_side_by_side_get_a_record_each(user):
    names = [f"file{number}" for number in range(4)]
    for name in names:
        (user.folder / name).write_text(name)

    def ai(*words):
        return subprocess.run([AI, *words], cwd=user.folder, env=user.env, capture_output=True)

    with ThreadPoolExecutor(4) as pool:
        assert not any(
            r.returncode for r in pool.map(lambda n: ai("-y", "--run", f"rm {n}"), names)
        )
        assert not any(r.returncode for r in pool.map(lambda n: ai("undo", n, "-y"), "1234"))
    assert [(user.folder / name).read_text() for name in names] == names
