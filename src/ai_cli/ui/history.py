"""The lists of `ai history` and `ai memory list`."""

import time
from collections.abc import Mapping

from ai_cli.core.exchange import Decision, Exchange
from ai_cli.system.text import one_line, visible
from ai_cli.ui.offers import ORIGINS
from ai_cli.ui.theme import Theme

_LONGEST_PROSE = 160


def record_lines(
    number: int, ended: float, undone: bool, exchange: Exchange, folder: str, theme: Theme
) -> str:
    """`folder` is shown unless it is empty."""
    paint = theme.paint
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(ended))
    request = visible(one_line(exchange.request, _LONGEST_PROSE)) or "(your own command)"
    place = paint("muted", f"  in {visible(folder)}") if folder else ""
    head = f"{paint('heading', f'{number:>5}')}  {paint('muted', when)}  {request}{place}"
    if exchange.command:
        body = paint("muted", "$ ") + paint("command", visible(exchange.command))
    else:
        body = visible(one_line(exchange.reply, _LONGEST_PROSE))
    has_failed = exchange.decision == Decision.FAILED or exchange.status not in (None, 0)
    outcome = paint("error" if has_failed else "muted", f"[{_outcome(exchange, undone)}]")
    return f"{head}\n{'':7}{body}{'  ' * bool(body)}{outcome}\n"


def memory_lines(memories: Mapping[str, str], theme: Theme) -> str:
    names = {name: visible(name) for name in sorted(memories, key=str.casefold)}
    width = max(map(len, names.values()))
    return "".join(
        theme.paint("heading", shown.ljust(width))
        + "  "
        + visible(memories[name], keep="\n").replace("\n", "\n" + " " * (width + 2))
        + "\n"
        for name, shown in names.items()
    )


def _outcome(exchange: Exchange, undone: bool) -> str:
    if exchange.decision == Decision.SHOWN and not exchange.command:
        return "answered"
    parts = [
        ORIGINS.get(exchange.origin, ""),
        visible(exchange.decision),
        "" if exchange.status is None else f"exit {exchange.status}",
        "undone" * undone,
    ]
    return ", ".join(filter(None, parts))
