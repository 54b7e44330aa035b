"""A promised undo is kept, and an undo never destroys later work."""

import json
import os
import time
from pathlib import Path

import pytest

from ai_cli.core.changes import Undo, Way
from ai_cli.execution.undo import backup as backups
from ai_cli.execution.undo import sweep
from ai_cli.execution.undo.undoing import Undoing
from tests.undo.world import World, differences, scratch

REPOSITORY = "git init -q -b main; echo one > a; git add a; git commit -qm one"


def left(result):
    return {os.path.basename(step.path) for step in result.steps if step.way is Way.LEAVE}


def stored(world):
    return b"".join(p.read_bytes() for p in Path(world.store.folder).rglob("*") if p.is_file())


@pytest.mark.parametrize(
    ("command", "later", "name"),
    [
        ("sed -i s/old/new/ a", "echo mine >> a", "a"),
        ("rm a", "echo mine > a", "a"),
        ("cp a b", "echo mine > b", "b"),
        ("mv a b", "echo mine >> b", "b"),
        ("mv a b", "echo mine > a", "a"),
        ("mkdir d", "echo mine > d/new", "d/new"),
        ("echo four > a", "cp -p a t; echo mine > a; touch -r t a; rm t", "a"),
        ("rm -r e", "mkdir real; echo mine > real/f; ln -s real e", "real/f"),
    ],
)
def test_later_work_is_named_and_left(world, command, later, name):
    world.sh("echo old > a; echo old > z; mkdir e; echo old > e/f")
    world.run(f"{command}; rm z")
    world.sh(later)
    mine = world.read(name)
    assert left(world.undo())
    assert world.read(name) == mine
    assert world.read("z") == "old\n"


def test_a_file_that_was_left_comes_back_once_its_place_is_free(world):
    world.sh("echo old > a")
    world.run("echo new > a")
    world.sh("echo mine >> a")
    world.undo()
    world.sh("mv a mine")
    assert not left(world.undo())
    assert world.read("a") == "old\n"


def test_commands_are_undone_one_after_another(world):
    world.sh("mkdir d; echo 1 > d/a")
    trees = []
    for command in ["echo 2 >> d/a", "cp d/a b", "mv d e", "sed -i s/1/3/ e/a b", "rm -r e b"]:
        trees.append(world.tree())
        world.run(command)
    for tree in reversed(trees):
        world.undo()
        assert not differences(tree, world.tree())


def test_an_edit_through_another_name_does_not_reach_the_backup(world):
    world.sh("echo old > a; ln a b")
    world.run("rm a")
    world.sh("echo later > b")
    world.undo()
    assert (world.read("a"), world.read("b")) == ("old\n", "later\n")


def test_no_link_stays_on_a_file_that_lives_on(world):
    world.sh("echo 1 > a; echo 2 > b; echo 3 > c")
    world.run("mv a t && mv b a && mv t b || rm c")
    assert [(world.folder / name).stat().st_nlink for name in "abc"] == [1, 1, 1]
    world.undo()
    assert [(world.folder / name).stat().st_nlink for name in "abc"] == [1, 1, 1]
    assert world.read("a") == "1\n"


def test_a_deletion_copies_no_data_and_a_move_keeps_none(world):
    world.sh("mkdir d e; seq 99999 > d/a; seq 99999 > e/b")
    inode = (world.folder / "d/a").stat().st_ino
    assert "ai undo --clear frees it" in world.run("rm -r d")
    assert [path.stat().st_ino for path in Path(world.store.records()[0].kept).iterdir()] == [inode]
    assert world.run("mv e f") == ""
    assert world.store.records()[0].about().size == 0


def test_a_store_on_another_file_system_gets_copies(root):
    with scratch("/dev/shm") as elsewhere:
        world = World(root, store=f"{elsewhere}/undo")
        world.sh("mkdir d; echo 1 > d/a; ln d/a d/b; chmod 440 d/a; mkfifo d/pipe; echo 2 > c")
        before = world.tree()
        world.run(f"rm -rf d; mv c {elsewhere}")
        world.undo()
        assert not differences(before, world.tree())
        assert (world.folder / "d/a").samefile(world.folder / "d/b")
        assert os.listdir(elsewhere) == ["undo"]


def test_the_only_copy_of_unsaved_data_is_never_removed(root):
    world = World(root, cap=100)
    world.sh("seq 999 > big")
    world.run("gzip big")
    assert left(world.undo()) == {"big", "big.gz"}
    assert world.names() == ["big.gz"]


def test_a_backup_smaller_than_promised_says_so(root):
    world = World(root, cap=100)
    world.sh("echo small > a")
    forecast = world.forecast("rm a")
    world.sh("seq 999 > a")
    assert forecast.undo is Undo.FULL
    assert "over the limit" in world.back_up("rm a", forecast).shortfall
    assert "over the limit" in world.back_up("ls | sort | xargs rm").shortfall


def test_what_is_shredded_is_not_kept_even_from_earlier_commands(world):
    world.sh("echo hunter2 > key; echo other > b")
    world.run("echo more >> key")
    assert b"hunter2" in stored(world)
    world.run("shred -u key; rm b")
    assert b"hunter2" not in stored(world)
    world.undo()
    assert world.names() == ["b"]


@pytest.mark.parametrize("command", ["rm -rf ~/.ai-cli a", "find ~ -type f -size +0 -delete"])
def test_a_command_that_deletes_the_store_is_still_undone(world, command):
    world.sh("echo 1 > a; mkdir -p ~/.ai-cli/undo; echo 2 > ~/.ai-cli/config.toml")
    assert world.forecast(command).undo is Undo.FULL
    world.run(command)
    assert not left(world.undo())
    assert world.sh("cat a ~/.ai-cli/config.toml").stdout == b"1\n2\n"
    assert not os.path.exists(world.store.shelter)


@pytest.mark.parametrize(
    "command",
    [
        "cp a a.$(date +%N)",
        "t=$(mktemp -p .); tr a-z A-Z < a > $t; mv $t a",
        "mv a $RANDOM$RANDOM",
        "ls | shuf -n 1 | xargs rm -r",
        "tar xf pack.tar",
        "bash script",
    ],
)
def test_what_only_a_run_tells_is_undone(any_world, command):
    any_world.sh(
        "echo a > a; echo b > b; echo c > c; mkdir d; cp b d; tar cf pack.tar b d; rm -r d"
    )
    any_world.sh("echo newer > b; echo 'echo x >> b; rm b; gzip c' > script")
    before = any_world.tree(folder_times=False)
    assert any_world.forecast(command).undo is Undo.UNKNOWN
    assert "ai undo can take this back" in any_world.run(command)
    assert not left(any_world.undo())
    assert not differences(before, any_world.tree(folder_times=False))


def test_work_done_during_the_run_is_not_blamed_on_the_command(any_world, monkeypatch):
    monkeypatch.setattr(backups, "BRIEF_SECONDS", 0)
    any_world.sh("echo 1 > a; echo 2 > notes; echo 'rm a' > script")
    any_world.run("bash script", meanwhile="echo mine >> notes; echo mine > new")
    any_world.undo()
    assert [any_world.read(name) for name in ("a", "notes", "new")] == [
        "1\n",
        "2\nmine\n",
        "mine\n",
    ]


def test_a_file_brought_from_an_unwatched_place_is_not_removed(plain_world):
    plain_world.sh("echo only > ~/a; touch -d 2020-01-01 ~/a; echo 'mv ~/a .' > script")
    plain_world.run("bash script")
    plain_world.undo()
    assert plain_world.read("a") == "only\n"


@pytest.mark.parametrize("command", ["git reset --hard", "git clean -fdq", "git stash -uq"])
def test_working_files_come_back_and_git_is_left_alone(any_world, command):
    any_world.sh(f"{REPOSITORY}; echo work >> a; mkdir d; echo new > d/b")
    any_world.run(command)
    inside = {name: state for name, state in any_world.tree().items() if name.startswith(".git")}
    any_world.undo()
    assert (any_world.read("a"), any_world.read("d/b")) == ("one\nwork\n", "new\n")
    assert inside.items() <= any_world.tree().items()


@pytest.mark.parametrize("command", ["rm -rf .git", "find . -type f | sort | xargs rm -f"])
def test_a_deleted_repository_comes_back_whole(world, command):
    world.sh(REPOSITORY)
    before = world.tree()
    world.run(command)
    world.undo()
    assert not differences(before, world.tree())


def test_an_old_repository_is_not_mixed_into_a_new_one(world):
    world.sh(REPOSITORY)
    world.run("rm -rf .git")
    world.sh("git init -q -b other")
    before = world.tree()
    assert left(world.undo())
    assert not differences(before, world.tree())


def test_a_renamed_repository_goes_back_whole_after_it_was_used(world):
    world.sh(f"mkdir r; cd r; {REPOSITORY}")
    world.run("mv r s")
    world.sh("cd s; echo two >> a; git commit -qam two")
    world.undo()
    assert world.names() == ["r"]
    assert world.sh("git -C r log --format=%s").stdout == b"two\none\n"


def test_the_oldest_records_go_first(root):
    world = World(root, cap=2500)
    world.sh("for n in a b c; do head -c 1000 /dev/zero > $n; done")
    for name in "abc":
        world.run(f"rm {name}")
    assert [record.id for record in world.store.records()] == [3, 2]
    old = world.store.records()[1]
    old.write(old.about()._replace(began=time.time() - 8 * 24 * 3600))
    world.store.prune()
    assert [record.id for record in world.store.records()] == [3]


def test_a_record_of_format_1_stays_readable(world):
    record = Path(world.store.folder, "1")
    (record / "kept").mkdir(parents=True)
    (record / "kept/7-9-copy").write_text("old\n")
    state = [0o100640, os.getuid(), os.getgid(), 4, 10**18, 10**18, 10**18, 7, 9, 1, ""]
    entry = [str(world.folder / "a"), state, None, True, "", "", False]
    about = {"label": "rm a", "folder": "/", "began": time.time(), "summary": "", "size": 4}
    changes = {"entries": [entry], "lost": [], "heads": []}
    (record / "about.json").write_text(json.dumps({"format": 1, **about}))
    (record / "changes.json").write_text(json.dumps({"format": 1, **changes}))
    world.undo()
    assert world.tree()["a"] == ("0o100640", os.getuid(), 10**18, b"old\n")


def test_a_change_through_one_name_of_a_file_is_undone_under_all(any_world):
    any_world.sh("echo old > a; ln a b; echo old > c; ln c d")
    before = any_world.tree(folder_times=False)
    any_world.run("touch a; rm b; echo new > c; rm c")
    any_world.undo()
    assert not differences(before, any_world.tree(folder_times=False))


def test_without_a_rehearsal_a_folder_that_the_command_names_is_saved(plain_world):
    plain_world.sh("mkdir ~/notes; echo old > ~/notes/a")
    plain_world.run("grep -rl old ~/notes | sort | xargs sed -i s/old/new/")
    plain_world.undo()
    assert plain_world.read("../notes/a") == "old\n"


def test_files_that_a_command_leaves_alone_are_not_touched(any_world):
    any_world.sh(f"{REPOSITORY}; echo x > junk")
    before = (any_world.folder / "a").stat().st_ctime_ns
    any_world.run("git clean -f")
    assert (any_world.folder / "a").stat().st_ctime_ns == before
    any_world.undo()
    assert any_world.read("junk") == "x\n"


def test_a_folder_too_large_to_copy_is_linked_only_if_the_run_may_differ(world, monkeypatch):
    monkeypatch.setattr(sweep, "_MAX_COPIED_BYTES", 0)
    world.sh(f"{REPOSITORY}; echo x > junk; for n in {{1..20}}; do echo $n > $n.log; done")
    before = world.tree(folder_times=False)
    world.run("ls | shuf -n 5 | xargs rm")
    world.undo()
    assert not differences(before, world.tree(folder_times=False))
    changed = (world.folder / "a").stat().st_ctime_ns
    world.run("git clean -f")
    assert (world.folder / "a").stat().st_ctime_ns == changed


def test_a_file_written_anew_with_the_same_bytes_is_not_called_edited(world):
    world.sh("echo 1 > a; echo 2 > b; touch -d 2020-01-01 a b")
    world.run("sed -i s/1/3/ a b")
    assert world.store.records()[0].about().summary == "edits 1 file: a; touches 1 file: b"


def test_a_deleted_log_that_grows_counts_against_the_cap(root):
    world = World(root, cap=5000)
    world.sh("mkdir d; touch -d 2020-01-01 d/{1..99}; echo 1 > d/log; echo 1 > k")
    with open(world.folder / "d/log", "ab") as log:
        world.run("rm -r d")
        log.write(bytes(9000))
    assert world.store.records()[0].size() == 9002
    world.run("rm k")
    assert [record.id for record in world.store.records()] == [2]


@pytest.mark.parametrize("command", ["git mv a z", "git rm -qf a", "git reset -q --hard"])
@pytest.mark.parametrize("earlier", [":", "echo two >> a; echo b > b; git add ."])
def test_the_remark_mends_the_index(world, command, earlier):
    world.sh(f"{REPOSITORY}; {earlier}; echo three >> a")
    before = world.sh("git ls-files -s; git status -s").stdout
    world.run(command)
    (remark,) = Undoing(world.store, world.store.records()[0]).remarks
    world.undo()
    world.sh(remark.partition("To put the index back too: ")[2])
    assert world.sh("git ls-files -s; git status -s").stdout == before
