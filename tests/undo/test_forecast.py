import pytest

from ai_cli.core.changes import Undo
from ai_cli.execution.undo import guard
from ai_cli.execution.undo.guard import FileGuard
from tests.undo.world import World, as_ordinary_user, scratch

TREE = "mkdir logs; for n in 1 2 3 4; do head -c 1000 /dev/zero > logs/$n.log; done; echo hi > a"


@pytest.mark.parametrize(
    ("command", "summary"),
    [
        (
            "find . -name '*.log' -delete",
            "deletes 4 files, 4.0 kB: logs/1.log, logs/2.log, logs/3.log, ...; "
            "ai undo can restore them",
        ),
        ("rm *.tmp", "matches nothing"),
        ("find . -mtime +7 -delete", "matches nothing"),
        ("rm logs", "changes no files"),
        ("echo x > a", "overwrites 1 file, 3 B: a; ai undo can restore it"),
        ("cd logs && mv 1.log ..", "moves 1 file: logs/1.log -> 1.log; ai undo can take that back"),
        (
            "mkdir old && mv a old",
            "moves 1 file: a -> old/a; creates 1 folder: old/; ai undo can take that back",
        ),
        ("shred -u a", "shreds 1 file, 3 B: a; cannot be undone: what is shredded is never kept"),
        ("kill 1234", "cannot be undone"),
        ("cd logs", ""),
        ("make", "undo is not known yet; a preview will tell which files change"),
        (
            "git mv a b",
            "moves 1 file: a -> b; "
            "ai undo can restore the working files, but not git's index or history",
        ),
        (
            "rm a; kill 1234",
            "deletes 1 file, 3 B: a; ai undo can restore it; the rest cannot be undone",
        ),
    ],
)
def test_the_line(world, command, summary):
    world.sh(TREE)
    forecast = world.forecast(command)
    assert forecast.summary == summary
    assert forecast.loses_for_good == command.startswith("shred")


def test_no_preview_is_offered_where_there_can_be_no_rehearsal(plain_world):
    assert plain_world.forecast("make").summary == "undo is not known yet"


def test_it_runs_no_action_of_find(world):
    world.sh(TREE)
    before = world.tree()
    world.forecast("find . -fprint out -exec touch made \\; -delete")
    assert world.tree() == before


def test_it_says_at_least_when_time_runs_out(world, monkeypatch):
    world.sh("mkdir d; cd d; touch {1..50}")
    ticks = iter(range(10**6))
    monkeypatch.setattr("time.monotonic", lambda: next(ticks))
    monkeypatch.setattr(guard, "FORECAST_SECONDS", 10)
    forecast = world.forecast("rm -r d")
    assert forecast.summary.startswith("deletes at least 9 files")
    assert forecast.undo is Undo.UNKNOWN


def test_what_is_over_the_cap_is_admitted(root):
    world = World(root, cap=2500)
    world.sh(TREE + "; head -c 9000 /dev/zero > big")
    assert world.forecast("rm big")[1:3] == (True, Undo.IMPOSSIBLE)
    assert world.forecast("rm logs/*")[1:] == (True, Undo.PARTIAL, 2)
    assert world.forecast("mv big logs")[1:3] == (False, Undo.FULL)


def test_unknown_deletions_may_be_for_good_only_without_a_rehearsal(root):
    command = "cat list | xargs rm"
    assert not World(root).forecast(command).loses_for_good
    assert World(root, rehearses=False).forecast(command).loses_for_good
    assert not World(root, rehearses=False).forecast("npm test").loses_for_good


def test_with_undo_switched_off(world):
    world.sh(TREE)
    world.guard = FileGuard(lambda: world.store, lambda: False, lambda: world.stage)
    assert world.forecast("rm a")[:2] == ("deletes 1 file, 3 B: a; ai undo is switched off", True)
    assert not world.forecast("touch b").loses_for_good
    world.run("rm a")
    assert not world.store.records()


def test_what_needs_root_is_not_promised():
    def job():
        with scratch() as root:
            forecast = World(root, rehearses=False).forecast("sudo rm /etc/passwd")
            assert forecast[1:3] == (True, Undo.IMPOSSIBLE)

    as_ordinary_user(job)
