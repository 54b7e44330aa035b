"""The `ai>` prompt, drawn in line with whatever the shell has left on the screen."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from prompt_toolkit.application import Application
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition, has_completions, has_focus, is_done, is_searching
from prompt_toolkit.formatted_text import ANSI, StyleAndTextTuples
from prompt_toolkit.history import InMemoryHistory
from prompt_toolkit.input.typeahead import get_typeahead, store_typeahead
from prompt_toolkit.input.vt100_parser import Vt100Parser
from prompt_toolkit.key_binding import KeyBindings, KeyPress, KeyPressEvent, merge_key_bindings
from prompt_toolkit.key_binding.bindings.auto_suggest import load_auto_suggest_bindings
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import (
    BufferControl,
    CompletionsMenu,
    ConditionalContainer,
    FormattedTextControl,
    HSplit,
    Layout,
    Window,
)
from prompt_toolkit.layout.processors import AppendAutoSuggestion, ConditionalProcessor
from prompt_toolkit.output import create_output
from prompt_toolkit.styles import Style
from prompt_toolkit.widgets import SearchToolbar

from ai_cli.frontends.interactive.bindings import Key
from ai_cli.ui.theme import Theme

SEND, QUIT = "send", "quit"
_PARTS = {
    "mode": "ai_mode",
    "auto-suggestion": "muted",
    "search-toolbar.prompt": "muted",
    "completion-menu": "menu",
    "completion-menu.completion": "key",
    "completion-menu.meta.completion": "muted",
    "completion-menu.completion.current": "menu_selected",
    "completion-menu.meta.completion.current": "menu",
    "scrollbar.background": "menu",
    "scrollbar.button": "menu_selected",
}

# Given the text so far: whole lines that it could become, each with a summary.
Suggester = Callable[[str], Mapping[str, str]]


class Entry(NamedTuple):
    # SEND, QUIT, or the name of a key's action.
    action: str
    text: str = ""


class Prompt:
    def __init__(
        self,
        theme: Theme,
        bindings: Mapping[str, Key],
        history: Sequence[str],
        toolbar: Callable[[int], str],
        suggest: Suggester,
    ) -> None:
        """`toolbar` is given the number of columns."""
        self._theme = theme
        self._toolbar = toolbar
        self._draft = ""
        self._is_about_to_quit = False
        self._interruption: Callable[[], object] | None = None
        self._buffer = Buffer(
            history=InMemoryHistory(history),
            auto_suggest=AutoSuggestFromHistory(),
            completer=_Completer(suggest),
            complete_while_typing=Condition(lambda: self._buffer.text.startswith("/")),
            on_text_changed=self._keep_going,
        )
        output = create_output(sys.stderr)
        # The toolbar follows the line, so nothing depends on where the cursor is.
        output.enable_cpr = False  # type: ignore[attr-defined]
        self._application: Application[Entry] = Application(
            layout=self._layout(),
            key_bindings=merge_key_bindings([load_auto_suggest_bindings(), self._keys(bindings)]),
            style=Style.from_dict({part: theme.for_prompt(name) for part, name in _PARTS.items()}),
            include_default_pygments_style=False,
            output=output,
        )
        self._application.ttimeoutlen = 0.05

    def read(self, when_shown: Callable[[], None]) -> Entry:
        """What was typed before any key but Enter is there again the next time."""

        def begin() -> None:
            assert self._application.loop
            self._application.loop.call_soon(when_shown)
            self._application.loop.call_soon(self._leave_if_interrupted)

        self._buffer.reset(Document(self._draft))
        self._is_about_to_quit = False
        try:
            entry = self._application.run(pre_run=begin)
        except EOFError:
            return Entry(QUIT)
        if interruption := self._interruption:
            self._interruption = None
            interruption()
        return entry

    def interrupt(self, action: Callable[[], object]) -> None:
        """Has `read` put the prompt away and call `action`. Any thread may ask."""
        self._interruption = action
        if loop := self._application.loop:
            with suppress(RuntimeError):
                loop.call_soon_threadsafe(self._leave_if_interrupted)

    def take_keys(self) -> bytes:
        """The keys that came after the one that ended `read`."""
        presses = get_typeahead(self._application.input)
        return "".join(map(_as_sent, presses)).encode(errors="surrogateescape")

    def give_keys(self, keys: bytes) -> None:
        presses: list[KeyPress] = []
        Vt100Parser(presses.append).feed_and_flush(keys.decode(errors="replace"))
        store_typeahead(self._application.input, presses)

    def _layout(self) -> Layout:
        search = SearchToolbar(
            forward_search_prompt="search on: ", backward_search_prompt="search: ", ignore_case=True
        )
        hint = AppendAutoSuggestion()
        line = BufferControl(
            self._buffer,
            input_processors=[ConditionalProcessor(hint, has_focus(self._buffer) & ~is_done)],
            search_buffer_control=search.control,
            preview_search=True,
        )
        footer = Window(FormattedTextControl(self._footer), height=1)
        return Layout(
            HSplit(
                [
                    Window(line, wrap_lines=True, get_line_prefix=_prefix, dont_extend_height=True),
                    search,
                    CompletionsMenu(max_height=8),
                    ConditionalContainer(footer, ~is_done),
                ]
            )
        )

    def _footer(self) -> ANSI:
        if self._is_about_to_quit:
            return ANSI(self._theme.paint("warning", "Press Ctrl+C again to quit"))
        return ANSI(self._toolbar(self._application.output.get_size().columns))

    def _keys(self, bindings: Mapping[str, Key]) -> KeyBindings:
        keys, buffer = KeyBindings(), self._buffer
        is_empty = Condition(lambda: not buffer.text)

        def bind(action: str, *presses: str) -> None:
            keys.add(*presses, filter=~is_searching, eager=True)(lambda _: self._act(action))

        for action, key in bindings.items():
            bind(action, *key.presses)
        bind(SEND, "enter")
        keys.add("c-d", filter=is_empty & ~is_searching)(lambda _: self._leave(Entry(QUIT)))
        keys.add("c-z")(lambda event: event.app.suspend_to_background())
        keys.add("escape", filter=has_completions)(lambda _: buffer.cancel_completion())

        @keys.add("c-c", filter=~is_searching)
        @keys.add(Keys.SIGINT)
        def cancel(event: KeyPressEvent) -> None:
            if self._is_about_to_quit:
                self._leave(Entry(QUIT))
            was_empty = is_empty()
            buffer.cancel_completion()
            buffer.text = ""
            self._is_about_to_quit = was_empty

        return keys

    def _act(self, action: str) -> None:
        buffer = self._buffer
        if action == SEND and buffer.text.endswith(" \\") and buffer.document.is_cursor_at_the_end:
            buffer.delete_before_cursor(2)
            action = "newline"
        if action == "newline":
            buffer.insert_text("\n")
        else:
            self._leave(Entry(action, buffer.text))

    def _leave(self, entry: Entry) -> None:
        is_sent = entry.action == SEND
        if is_sent and entry.text.strip():
            self._buffer.append_to_history()
        self._draft = "" if is_sent else entry.text
        self._application.erase_when_done = not is_sent
        self._application.exit(result=entry)

    def _leave_if_interrupted(self) -> None:
        if self._interruption and not self._application.is_done:
            self._leave(Entry("", self._buffer.text))

    def _keep_going(self, buffer: Buffer) -> None:
        self._is_about_to_quit = False


class _Completer(Completer):
    def __init__(self, suggest: Suggester) -> None:
        self._suggest = suggest

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        typed = document.text_before_cursor
        for line, summary in self._suggest(typed).items():
            if line.startswith(typed):
                yield Completion(line, -len(typed), line.rpartition(" ")[2], summary)


def _prefix(line: int, wraps: int) -> StyleAndTextTuples:
    return [("", "    ")] if line or wraps else [("class:mode", "ai> ")]


def _as_sent(press: KeyPress) -> str:
    return f"\x1b[200~{press.data}\x1b[201~" if press.key is Keys.BracketedPaste else press.data
