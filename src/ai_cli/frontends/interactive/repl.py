"""The interactive mode: the AI prompt, and the flip to the user's shell and back."""

import os
import re
import shlex
from collections.abc import Callable, Mapping
from contextlib import suppress
from difflib import get_close_matches
from functools import partial
from traceback import format_exc

from ai_cli.agent.loop import Agent
from ai_cli.core.conversation import Request
from ai_cli.core.errors import AiError, UsageError
from ai_cli.frontends.interactive.attachment import LastCommand
from ai_cli.frontends.interactive.bindings import BACKEND_TITLES, Key
from ai_cli.frontends.interactive.commands import Command, choice_commands, show_help, suggestions
from ai_cli.frontends.interactive.frontend import InteractiveFrontend
from ai_cli.frontends.interactive.history import PromptHistory
from ai_cli.frontends.interactive.host import Host
from ai_cli.frontends.interactive.prompt import QUIT, SEND, Prompt
from ai_cli.frontends.interactive.toolbar import Standing, toolbar
from ai_cli.system import debug

_QUIT_WORDS = ("q", "quit", "exit")
# A mistyped setting's value may be a key of no known shape.
_NOT_FOR_HISTORY = r" |(/|ai )?config +set "
# They mean the same without a slash.
_BARE_COMMANDS = ("help", "clear", "fix", "shell")


class Repl:
    def __init__(
        self,
        host: Host,
        agent: Agent,
        frontend: InteractiveFrontend,
        bindings: Mapping[str, Key],
        history: PromptHistory,
        hide: Callable[[str], str],
    ) -> None:
        self._host = host
        self._agent = agent
        self._frontend = frontend
        self._screen = screen = frontend.screen
        self._bindings = bindings
        self._history = history
        self._hide = hide
        self._last = LastCommand(screen)
        self._is_over = False
        self._commands = {
            **choice_commands(host.choosing, screen),
            "attach": Command(
                "send the last shell command with the next request", self._last.attach
            ),
            "detach": Command("don't send it after all", self._last.detach),
            "fix": Command("propose a repair for the last failed command", self._fix),
            "clear": Command("start a new conversation", self._clear),
            "shell": Command("flip to your shell", self._flip),
            "help": Command("show the keys and commands", self._help),
            "exit": Command("quit", self._quit),
        }
        suggest = partial(suggestions, self._commands, host.subcommands)
        self.prompt = Prompt(screen.theme, bindings, history.entries(), self._toolbar, suggest)

    def run(self, starts_in_shell: bool) -> None:
        if starts_in_shell:
            self._attempt(self._flip)
        while not self._is_over:
            if self._frontend.line_for_shell:
                self._attempt(self._flip)
            else:
                with suppress(KeyboardInterrupt):
                    self._attempt(partial(self._act, *self.prompt.read(self._host.warm_up)))

    def _attempt(self, action: Callable[[], None]) -> None:
        """No failure ends the conversation, or the shell and its jobs."""
        try:
            action()
        except KeyboardInterrupt:
            self._screen.write("\r")
            self._screen.say("muted", "Cancelled.")
        except AiError as error:
            self._screen.say("error", self._hide(error.message))
            if error.advice:
                self._screen.say("muted", self._hide(error.advice))
        except Exception as error:
            debug.log("internal error", format_exc())
            self._screen.say("error", self._hide(f"{type(error).__name__}: {error}"))

    def _act(self, action: str, text: str) -> None:
        if action == SEND and text.strip():
            try:
                self._enter(text.strip())
            finally:
                # Afterwards, so that the request does not wait for the disk.
                if not (self._is_over or re.match(_NOT_FOR_HISTORY, text)):
                    self._history.add(text.strip())
        elif action == "flip":
            self._flip()
        elif action == "voice":
            self._ask(self._host.listen(), is_spoken=True)
        elif action in BACKEND_TITLES:
            self._commands["backend"].run(action)
        elif action == QUIT:
            self._quit()

    def _enter(self, text: str) -> None:
        first = text.split()[0]
        has_slash = bool(re.fullmatch(r"/[\w-]*", first))
        # Out of habit, people type `ai undo` here too.
        line = text[1:] if has_slash else text.removeprefix("ai ")
        name, _, argument = line.strip().partition(" ")
        name = "exit" if name.lower() in _QUIT_WORDS else name.lower()
        command = self._commands.get(name)
        if command and not argument and (has_slash or name in (*_BARE_COMMANDS, "exit")):
            command.run()
        elif command and has_slash and command.argument:
            command.run(argument.strip())
        elif name in self._host.subcommands and self._host.run_subcommand(_words(line)):
            pass
        elif has_slash and not (argument and os.path.exists(first)):
            raise self._no_such_command(name)
        else:
            self._ask(text)

    def _no_such_command(self, name: str) -> UsageError:
        known = [*self._commands, *self._host.subcommands]
        if name in known:
            return UsageError(f"/{name} does not take those words.", "See /help.")
        guess = get_close_matches(name, known, n=1)
        advice = f"Did you mean /{guess[0]}?" if guess else "See /help."
        return UsageError(f"There is no command /{name}.", advice)

    def _ask(self, text: str, is_spoken: bool = False) -> None:
        if not text.strip():
            return
        try:
            self._agent.handle(Request(text, self._last.take(), is_spoken))
        except KeyboardInterrupt:
            self._agent.consultation.tell("Never mind that request.")
            raise
        self._screen.write("\n")

    def _flip(self) -> None:
        if self._host.visit_shell is None:
            raise UsageError(
                "There is no shell mode here: it needs bash 4.4, zsh 5.3 or fish 3.4, on Unix.",
                "Approved commands still run, and the folder follows their `cd`.",
            )
        line, self._frontend.line_for_shell = self._frontend.line_for_shell, None
        back = self._host.visit_shell(line, self.prompt.take_keys())
        self.prompt.give_keys(back.keys)
        if back.outcome:
            self._last.note(back.command, back.outcome)

    def _fix(self) -> None:
        if self._last.has_failed:
            if not self._last.is_attached:
                self._last.attach()
        elif not self._agent.consultation.turns:
            raise UsageError("No command has failed here.", "Say what you want instead.")
        try:
            self._ask("Propose a repair for the last command that failed.")
        finally:
            self._last.forget()

    def _clear(self) -> None:
        self._agent.consultation.turns.clear()
        self._last.forget()
        self._screen.say("muted", "The conversation is cleared.")

    def _help(self) -> None:
        show_help(self._screen, self._bindings, self._commands, self._host.subcommands)

    def _quit(self) -> None:
        self._is_over = True

    def _toolbar(self, columns: int) -> str:
        host = self._host
        folder = re.sub(rf"^{re.escape(os.path.expanduser('~'))}(?=[/\\]|$)", "~", host.folder())
        remarks = (*host.remarks, *["+ last command, or /detach"] * self._last.is_attached)
        standing = Standing(
            *host.choosing.current(), folder, self._agent.consultation.usage, remarks
        )
        has_shell = host.visit_shell is not None
        return toolbar(standing, self._bindings, self._screen.theme, has_shell, columns)


def _words(line: str) -> list[str]:
    try:
        return shlex.split(line)
    except ValueError:
        # An apostrophe, as in a sentence.
        return line.split()
