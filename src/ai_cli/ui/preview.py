"""How a preview is shown."""

import os
from collections import Counter

from ai_cli.core.changes import Change, Fate, Preview
from ai_cli.system.places import name_from
from ai_cli.system.text import counted, size_in_words, visible
from ai_cli.ui.screen import Screen

_STYLES = {Fate.SHREDDED: "removed", Fate.DELETED: "removed", Fate.CREATED: "added"}
_DIFF_STYLES = {"+": "added", "-": "removed", "@": "hunk"}
_INSIDE_GIT = f"{os.sep}.git{os.sep}"
_OUTPUT_LINES = 30
_NEW_FILE_LINES = 10
# A terminal has to keep the question in reach. A pipe gets everything.
_CHANGES_ON_A_TERMINAL, _DIFF_LINES_ON_A_TERMINAL = 200, 400


def show_preview(screen: Screen, preview: Preview) -> None:
    is_brief = screen.stream.isatty()
    if preview.rehearsed:
        screen.say("heading", "Rehearsed on a copy; nothing real was changed.")
    _show_output(screen, preview.output, is_brief)
    # Git's own bookkeeping would bury the working files.
    listed = [change for change in preview.changes if _INSIDE_GIT not in change.path]
    changes = listed[: _CHANGES_ON_A_TERMINAL if is_brief else None]
    diff_lines = 0
    for change in changes:
        _show_change(screen, change, preview.folder)
        if not is_brief or diff_lines < _DIFF_LINES_ON_A_TERMINAL:
            diff_lines += _show_diff(screen, change)
    if hidden := len(listed) - len(changes):
        screen.say("muted", f"  ... and {hidden:,} more; ai --preview CMD | less lists them all")
    if inside := len(preview.changes) - len(listed):
        screen.say("muted", f"  {'and ' * bool(listed)}{counted(inside, 'change')} inside .git")
    if listed:
        counts = Counter(change.fate for change in listed)
        tally = ", ".join(f"{counts[fate]:,} {_word(fate)}" for fate in Fate if counts[fate])
        screen.say("muted", "At least " * (not preview.complete) + f"{tally}.")
    elif preview.complete:
        screen.say("muted", f"No {'working ' * bool(inside)}file would change.")
    for remark in preview.remarks:
        screen.say("muted" if preview.complete else "warning", remark)


def _word(fate: Fate) -> str:
    return f"with new {fate}" if fate in (Fate.MODE, Fate.OWNER, Fate.TIMES) else fate


def _show_output(screen: Screen, output: str, is_brief: bool) -> None:
    lines = output.rstrip("\n").split("\n") if output.strip() else []
    if is_brief and (skipped := len(lines) - _OUTPUT_LINES) > 1:
        half = _OUTPUT_LINES // 2
        lines = [*lines[:half], f"[... {skipped:,} lines left out ...]", *lines[-half:]]
    margin = screen.theme.paint("muted", "  | ")
    screen.write("".join(margin + visible(line, keep="\t") + "\n" for line in lines))


def _show_change(screen: Screen, change: Change, folder: str) -> None:
    paint = screen.theme.paint
    name = name_from(folder, change.path, change.is_folder)
    if change.destination:
        name += f" -> {name_from(folder, change.destination, change.is_folder)}"
    size = size_in_words(change.size) if change.size else ""
    details = ", ".join(filter(None, [size, change.detail]))
    fate = paint(_STYLES.get(change.fate, "changed"), f"{change.fate:11}")
    screen.write(f"  {fate} {visible(name)}  {paint('muted', details)}".rstrip() + "\n")


def _show_diff(screen: Screen, change: Change) -> int:
    lines = change.diff
    if change.fate is Fate.CREATED:
        lines = (*lines[1 : _NEW_FILE_LINES + 1], *["..."] * (len(lines) > _NEW_FILE_LINES + 1))
    for line in lines:
        style = _DIFF_STYLES.get(line[:1], "muted")
        screen.write(f"      {screen.theme.paint(style, visible(line, keep=chr(9)))}\n")
    return len(lines)
