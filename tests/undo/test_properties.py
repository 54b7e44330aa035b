"""Over random trees and commands. UNDO_SEEDS=2000 makes a long run of it."""

import os
from random import Random

import pytest

from ai_cli.core.changes import Undo, Way
from tests.undo import randomness
from tests.undo.world import World, as_ordinary_user, differences, scratch

SEEDS = int(os.environ.get("UNDO_SEEDS", "50"))


def check(seed, rehearses):
    random = Random(f"{seed} {rehearses}")
    with scratch() as root:
        world = World(root, rehearses)
        files, folders = randomness.grow(random, world.folder)
        shapes = randomness.READABLE + randomness.UNREADABLE * 2
        command, parts = randomness.command(random, files, folders, shapes)
        case = f"seed {seed}: {command!r}"
        original, plain = world.tree(), world.tree(folder_times=False)

        forecast, preview = world.forecast(command), world.preview(command)
        assert not differences(original, world.tree()), f"the preview changed files, {case}"
        assert preview.rehearsed == rehearses
        assert forecast.undo in (Undo.FULL, Undo.UNKNOWN, Undo.NEEDLESS), f"{forecast}, {case}"

        world.run(command)
        result = world.tree(folder_times=False)
        # Read from the command alone, a later part is listed as if the earlier ones had worked.
        if preview.complete and (rehearses or parts == 1):
            check_listing(world, preview, differences(plain, result), plain, case)

        undone = world.undo()
        left = [step for step in undone.steps if step.way is Way.LEAVE] if undone else []
        is_promised = forecast.undo is Undo.FULL
        wrong = differences(original, world.tree()) if is_promised else {}
        wrong = wrong or differences(plain, world.tree(folder_times=False))
        assert not wrong, f"{case}\n{wrong}\n{left}"
        assert not left, f"{case}\n{left}"

        if undone and undone.redo:
            world.undo(undone.redo)
            wrong = differences(result, world.tree(folder_times=False))
            assert not wrong, f"undoing the undo, {case}\n{wrong}"


def check_listing(world, preview, changed, before, case):
    listed, moved = set(), []
    for change in preview.changes:
        names = [os.path.relpath(p, world.folder) for p in (change.path, change.destination) if p]
        listed.update(names)
        moved += [f"{name}/" for name in names] * bool(change.destination)
    # A write to one name of a file changes its other names too.
    aliases = {before[name] for name in listed if name in before}
    unlisted = {
        name: states
        for name, states in changed.items()
        if not (name in listed or name.startswith(tuple(moved)) or states[0] in aliases)
    }
    assert not unlisted, f"the preview left changes out, {case}\n{unlisted}"
    if preview.rehearsed:
        idle = {name for name in listed - changed.keys() if "0o40" not in before.get(name, "x")[0]}
        # Renaming a file onto another of its names does nothing, except on an overlay.
        idle = {name for name in idle if list(before.values()).count(before.get(name)) < 2}
        assert not idle, f"the preview listed too much, {case}\n{idle}"


def check_all(rehearses):
    failures = []
    for seed in range(SEEDS):
        try:
            check(seed, rehearses)
        except AssertionError as error:
            failures.append(str(error).split("\nassert")[0][:900])
    assert not failures, f"{len(failures)} failed:\n" + "\n\n".join(failures[:8])


@pytest.mark.parametrize("rehearses", [True, False], ids=["bubblewrap", "static"])
def test_as_the_user_who_runs_the_tests(rehearses):
    check_all(rehearses)


@pytest.mark.parametrize("rehearses", [True, False], ids=["bubblewrap", "static"])
def test_as_an_ordinary_user(rehearses):
    as_ordinary_user(lambda: check_all(rehearses))
