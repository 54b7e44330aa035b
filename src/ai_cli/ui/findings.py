"""Reports of `ai doctor` and `ai status`."""

from collections.abc import Iterable, Mapping

from ai_cli.core.health import Finding
from ai_cli.system.text import visible
from ai_cli.ui.screen import Screen

_MARKS = {"ok": ("safe", "ok"), "warning": ("warning", "note"), "problem": ("error", "FAIL")}


def show_findings(screen: Screen, findings: Iterable[Finding]) -> None:
    paint = screen.theme.paint
    for level, subject, detail, advice in findings:
        style, mark = _MARKS[level]
        screen.write(f"{paint(style, f'{mark:4}')}  {visible(subject):12} {visible(detail)}\n")
        if advice:
            screen.say("muted", f"{'':19}{advice}")


def show_fields(screen: Screen, fields: Mapping[str, object]) -> None:
    width = max(map(len, fields))
    for name, value in fields.items():
        screen.write(f"{screen.theme.paint('muted', name.ljust(width))}  {visible(str(value))}\n")
