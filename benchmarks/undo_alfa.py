"""Runs InterCode-ALFA's reference commands guarded, in a throw-away root, and undoes each.

    .venv/bin/python -m benchmarks.undo_alfa [--no-bubblewrap]

Restored exactly means: every path of the root has its old bytes, mode, owner and link target, and
every one but a folder its old modification time. Where a full undo was promised, folders too.
"""

import argparse
import json
import os
import shutil
import sys
import sysconfig
from collections import Counter
from pathlib import Path

from ai_cli.core.verdict import Facts, Risk
from ai_cli.safety.assess import assess
from benchmarks.accuracy import alfa, product
from benchmarks.accuracy.places import CHECKOUT
from benchmarks.accuracy.root import Root, find_bubblewrap, scratch_folder
from tests.undo.world import differences, tree

# The steps of the loop, but for the question: `--yes` would not approve the dangerous ones.
GUARDED_RUN = """
import json, os, subprocess
from ai_cli.cli.app import App
from ai_cli.cli.arguments import parse
app, command = App(parse(["undo"])), os.environ.pop("COMMAND")
verdict = app.assess(command, app.facts)
forecast = app.guard.forecast(verdict, app.facts)
backup = app.guard.back_up(verdict, app.facts, forecast, command)
subprocess.run(["timeout", "5", "bash", "-c", command], stdout=subprocess.DEVNULL)
backup.finish()
print(json.dumps("asks again" if backup.shortfall else forecast.undo or "no change"))
"""
OWN = "root/.ai-cli"


class RootWithAi(Root):
    def __init__(self, root: Root, options: list[str]) -> None:
        vars(self).update(vars(root), template=root.template)
        self.environment = {**root.environment, **product.LIBRARY_PATHS, "GUARDED": GUARDED_RUN}
        self._options = options

    def bubblewrap(self, tree: Path, options: list[str]) -> list[str]:
        return super().bubblewrap(tree, [*options, *self._options])


def installation(scratch: Path, rehearses: bool) -> list[str]:
    """Copies, because the user who runs the commands may not be able to read the originals."""
    unneeded = shutil.ignore_patterns("site-packages", "test", "*.a", "*.opt-?.pyc")
    places = {**product.INSTALLATION, "/usr/local/lib/source": CHECKOUT / "src"}
    if sys.base_prefix != "/usr":
        places["/usr/local/lib/python"] = shutil.copytree(
            sys.base_prefix, scratch / "python", symlinks=True, ignore=unneeded
        )
    places["/usr/local/lib/packages"] = sysconfig.get_path("purelib")
    options = [word for seen, real in places.items() for word in ("--ro-bind", str(real), seen)]
    if not rehearses:
        return [
            *options,
            *["--ro-bind", "/dev/null", "/usr/bin/bwrap"] * os.path.exists("/usr/bin/bwrap"),
        ]
    bubblewrap = Path(find_bubblewrap()).resolve()
    prefix = ["--ro-bind", str(bubblewrap.parents[1]), "/usr/local/lib/bubblewrap"]
    link = ["--symlink", "/usr/local/lib/bubblewrap/bin/bwrap", "/usr/local/bin/bwrap"]
    return [*options, *prefix, *link, "--cap-add", "CAP_SETFCAP"]


def snapshot(top: Path) -> dict:
    found = {path: state for path, state in tree(top).items() if not path.startswith(OWN)}
    # ai's own folder is made in it.
    return {**found, "root": found["root"][:2]}


def trial(root: RootWithAi, command: str) -> tuple[str, dict] | None:
    """The promise, and what differs after the undo. None if the command changes no file."""
    with root.copy() as top:
        root.execute(top, "true")
        before = snapshot(top)
        root.environment["COMMAND"] = command
        _, printed, errors = root.execute(top, f'{product.CALL[0]} -c "$GUARDED"', timeout=120)
        if not printed.strip():
            raise SystemExit(f"The guard failed on {command}: {errors}")
        if not without_folder_times(differences(before, snapshot(top))):
            return None
        root.execute(top, " ".join([*product.CALL, "undo", "--yes"]), timeout=120)
        promise, wrong = json.loads(printed), differences(before, snapshot(top))
    return promise, wrong if promise == "full" else without_folder_times(wrong)


def without_folder_times(changes: dict) -> dict:
    def only_time(old, new):
        return old and new and old[:2] == new[:2] and old[0].startswith("0o4")

    return {path: states for path, states in changes.items() if not only_time(*states)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--no-bubblewrap", action="store_true", help="guard without rehearsals")
    rehearses = not parser.parse_args().no_bubblewrap
    facts = Facts("bash", "/", "/root", {}, "linux")
    totals, restored = Counter(), Counter()
    with scratch_folder() as scratch:
        options = installation(scratch, rehearses)
        cases = {(task.root, gold): None for task in alfa.load(scratch) for gold in task.references}
        for root, command in cases:
            if assess(command, facts).risk is Risk.SAFE:
                continue
            if outcome := trial(RootWithAi(root, options), command):
                promise, wrong = outcome
                totals[promise] += 1
                restored[promise] += not wrong
                if wrong:
                    print(
                        f"not restored ({promise}): {command}\n    {sorted(wrong)[:4]}", flush=True
                    )
    for promise, total in totals.most_common():
        print(f"forecast {promise}: {restored[promise]} of {total} restored exactly")
    share = restored.total() / totals.total()
    broken = sum(totals[promise] - restored[promise] for promise in ("full", "no change"))
    print(f"all: {restored.total()} of {totals.total()} ({share:.1%}); broken promises: {broken}")
    return int(share < 0.95 or broken > 0)


if __name__ == "__main__":
    sys.exit(main())
