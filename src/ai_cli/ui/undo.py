"""How an undo, and the list of what can be undone, are shown."""

import time
from collections import Counter
from collections.abc import Sequence

from ai_cli.core.changes import Step, Way
from ai_cli.system.places import name_from
from ai_cli.system.text import counted, one_line, size_in_words, visible
from ai_cli.ui.screen import Screen

_STYLES = {Way.RESTORE: "added", Way.REMOVE: "removed", Way.LEAVE: "warning"}
_DONE = {
    Way.RESTORE: "restored",
    Way.MOVE_BACK: "moved back",
    Way.RESET: "reset",
    Way.REMOVE: "removed",
    Way.LEAVE: "left",
}
_SHOWN_OF_EACH_WAY = 20


def age(began: float) -> str:
    minutes = int(time.time() - began) // 60
    for length, unit in ((24 * 60, "day"), (60, "hour"), (1, "minute")):
        if minutes >= length:
            return f"{counted(minutes // length, unit)} ago"
    return "just now"


def title(label: str, is_undo: bool) -> str:
    return "the undo of: " * is_undo + one_line(label, 200)


def show_heading(screen: Screen, number: int, what: str, folder: str, began: float) -> None:
    paint = screen.theme.paint
    where = paint("muted", visible(f"({age(began)}, in {folder})"))
    screen.write(f"Undo {number}: {paint('command', visible(what))}  {where}\n")


def show_steps(screen: Screen, steps: Sequence[Step], folder: str, in_full: bool = False) -> None:
    for way in Way:
        alike = sorted(step for step in steps if step.way is way)
        shown = alike if in_full else alike[:_SHOWN_OF_EACH_WAY]
        for step in shown:
            _show_step(screen, step, folder)
        if hidden := len(alike) - len(shown):
            screen.say("muted", f"  {'':9} ... and {hidden:,} more; --dry-run lists them all")


def tally(steps: Sequence[Step]) -> str:
    counts = Counter(step.way for step in steps)
    return ", ".join(f"{_DONE[way]} {counts[way]:,}" for way in Way if counts[way]).capitalize()


def show_record(screen: Screen, number: int, what: str, details: Sequence[str]) -> None:
    screen.write(f"{number:4}  {screen.theme.paint('command', visible(what))}\n")
    for line in filter(None, details):
        screen.say("muted", f"      {line}")


def _show_step(screen: Screen, step: Step, folder: str) -> None:
    paint = screen.theme.paint
    name, remark = name_from(folder, step.path, step.is_folder), step.remark
    if step.way is Way.MOVE_BACK:
        name, remark = f"{name_from(folder, remark, step.is_folder)} -> {name}", ""
    elif step.way is Way.RESET:
        remark = "its mode, owner and times"
    elif step.saved_as:
        remark += f"; its earlier version is {step.saved_as}"
    remark = remark or (size_in_words(step.size) if step.size else "")
    way = paint(_STYLES.get(step.way, "changed"), f"{step.way:9}")
    screen.write(f"  {way} {visible(name)}  {paint('muted', visible(remark))}".rstrip() + "\n")
