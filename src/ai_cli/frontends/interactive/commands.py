"""The commands of the AI prompt: /help, /backend, /model and the others."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ai_cli.frontends.interactive.bindings import BACKEND_TITLES, Key
from ai_cli.frontends.interactive.host import Choosing
from ai_cli.system.text import visible
from ai_cli.ui.screen import Screen


class Command(NamedTuple):
    summary: str
    # It is given the argument, if it takes one and there is one.
    run: Callable[..., None]
    argument: str = ""
    # What to complete the argument with.
    options: Callable[[], Sequence[str]] = tuple


def choice_commands(choosing: Choosing, screen: Screen) -> dict[str, Command]:
    def chooser(
        listed: Callable[[], Sequence[str]], use: Callable[[str], None]
    ) -> Callable[..., None]:
        def run(name: str = "") -> None:
            with screen.status(lambda: "Checking..."):
                if name:
                    use(name)
                names = () if name else listed()
            current = choosing.current()
            for other in names:
                is_current = other in current
                screen.say("heading" if is_current else "menu", f"{' *'[is_current]} {other}")
            screen.say("muted", f"Using {' '.join(current).strip()}.")

        return run

    return {
        "backend": Command(
            "list the back ends, or switch to one",
            chooser(choosing.backends, choosing.use_backend),
            "[NAME]",
            choosing.backends,
        ),
        "model": Command(
            "list this back end's models, or switch to one",
            chooser(choosing.models, choosing.use_model),
            "[NAME]",
        ),
        "profile": Command(
            "list the profiles, or switch to one",
            chooser(choosing.profiles, choosing.use_profile),
            "[NAME]",
            choosing.profiles,
        ),
    }


def suggestions(
    commands: Mapping[str, Command], subcommands: Mapping[str, str], typed: str
) -> dict[str, str]:
    name, blank, _ = typed.removeprefix("/").partition(" ")
    if blank:
        options = commands[name].options() if name in commands else ()
        return {f"/{name} {option}": "" for option in options}
    own = {name: command.summary for name, command in commands.items()}
    return {f"/{name}": summary for name, summary in {**own, **subcommands, **own}.items()}


def show_help(
    screen: Screen,
    bindings: Mapping[str, Key],
    commands: Mapping[str, Command],
    subcommands: Mapping[str, str],
) -> None:
    label = {name: key.label for name, key in bindings.items()}
    sections = {
        "Keys": {
            label["flip"]: "flip between this prompt and your shell",
            " ".join(label[name] for name in BACKEND_TITLES): ", ".join(BACKEND_TITLES.values()),
            label["voice"]: "speak a request",
            label["newline"]: "start a new line",
            "Up, Ctrl+R": "recall or search earlier requests",
            "Ctrl+C": "cancel; twice on an empty line quits, as do Ctrl+D and q",
        },
        "At a proposal": {
            "y  e": "run it in your shell; edit it there",
            "n  Esc": "get another idea; come back here",
        },
        "Commands": {
            f"/{name} {command.argument}".strip(): command.summary
            for name, command in commands.items()
        },
    }
    paint = screen.theme.paint
    width = max(len(name) for rows in sections.values() for name in rows)
    for title, rows in sections.items():
        screen.say("heading", title)
        for name, summary in rows.items():
            screen.write(f"  {paint('key', name.ljust(width))}  {visible(summary)}\n")
    screen.say("heading", "Subcommands, with or without a slash")
    screen.say("key", "  " + " ".join(name for name in subcommands if name not in commands))
