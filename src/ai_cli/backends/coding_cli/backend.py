"""Asking a coding agent's program for one reply, with its tools off and in an empty folder."""

import json
import os
import re
import tempfile
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any, ClassVar, NamedTuple

from ai_cli.backends.child import Child, Flooded, find_program
from ai_cli.backends.transcript import transcript
from ai_cli.backends.unfinished import nothing_offered, too_slow, within_limit
from ai_cli.config.connection import Connection
from ai_cli.core.errors import AiError
from ai_cli.core.health import Finding
from ai_cli.core.model import Completion, ModelInfo, OnText, Query
from ai_cli.system import debug
from ai_cli.system.text import one_line

Event = dict[str, Any]

_PREFACE = (
    "You cannot run commands or open files, so call no tool for that. Your own working directory "
    "and shell are not the user's: go by the environment that their message describes."
)
_REJECTION = (
    r"unexpected argument|unknown (option|feature|configuration|variant)|invalid (value|type)"
    r"|argument .* is invalid"
)
_EXIT_SECONDS = 2
_QUESTION_SECONDS = 20


class Said(NamedTuple):
    status: int
    output: str
    complaints: list[str]


class CodingCli(ABC):
    name: ClassVar[str]
    title: ClassVar[str]
    # The npm package, and the release of it that the flags were tested with.
    package: ClassVar[str]
    tested_version: ClassVar[str]
    login_command: ClassVar[str]
    variables: ClassVar[Mapping[str, str]] = {}

    def __init__(self, connection: Connection, timeout: float) -> None:
        self.model = connection.model or "default"
        self.context_tokens = connection.context_tokens
        self._model_flags = [f"--model={connection.model}"] if connection.model else []
        self._timeout = timeout

    @abstractmethod
    def arguments(self, scratch: str, system_file: str, query: Query) -> list[str]:
        """All that keeps the program from acting. Files that it needs go in `scratch`."""

    @abstractmethod
    def read_reply(self, events: Iterator[Event], query: Query, on_text: OnText) -> Completion:
        """Raises `EOFError` if the events end before the reply does."""

    @abstractmethod
    def is_logged_in(self) -> bool: ...

    @abstractmethod
    def models(self) -> Sequence[ModelInfo]: ...

    def complete(self, query: Query, on_text: OnText) -> Completion:
        deadline = time.monotonic() + self._timeout
        with _scratch() as scratch, self._started(self._recipe(scratch, query), scratch) as child:
            child.send(transcript(query.messages).encode(errors="replace"))
            child.close_input()
            try:
                completion = self.read_reply(_events(child, deadline), query, on_text)
            except TimeoutError as error:
                raise too_slow() from error
            except Flooded as error:
                raise nothing_offered(f"{self.title} wrote without end") from error
            except (KeyError, TypeError, AttributeError) as error:
                raise self.unsupported("answers in a form that ai cannot read") from error
            except EOFError as error:
                said = Said(child.end(_EXIT_SECONDS), "", child.complaints)
                raise self._rejection(said) or self._stopped(said) from error
            # It may still be saving a renewed login.
            child.end(_EXIT_SECONDS)
        within_limit(completion.text)
        return completion

    def check(self) -> Sequence[Finding]:
        try:
            with _scratch() as scratch:
                # Given no prompt, it reads its flags and leaves.
                rehearsal = self._said(self._recipe(scratch, Query("", [], {})), scratch)
            if problem := self._rejection(rehearsal):
                raise problem
            self.require_login()
            detail = f"{self.title} {self._version()} is logged in and accepts the safety flags"
        except AiError as error:
            return [Finding("problem", self.name, error.message, error.advice)]
        return [Finding("ok", self.name, detail)]

    def ask(self, *arguments: str) -> Said:
        """Runs a subcommand that calls no model."""
        with _scratch() as scratch:
            return self._said(arguments, scratch)

    def require_login(self) -> None:
        if not self.is_logged_in():
            raise self.not_logged_in()

    def not_logged_in(self) -> AiError:
        return AiError(f"{self.title} is not logged in.", f"Run: {self.login_command}")

    def unsupported(self, fault: str) -> AiError:
        return AiError(
            f"{self.title} {self._version()} {fault}, so nothing is offered.",
            f"Update ai, or install the tested release: "
            f"npm install -g {self.package}@{self.tested_version}",
        )

    def failed(self, message: str, http_status: int | None) -> AiError:
        """The provider's error, as the program passed it on."""
        said = one_line(message)
        if http_status == 401:
            return AiError(
                f"The login of {self.title} was rejected: {said}", f"Run: {self.login_command}"
            )
        if http_status in (None, 400, 403, 404) and "model" in said.lower():
            advice = "Pick another model with: ai set-model"
        else:
            advice = "Try again later, or choose another back end with --backend."
        return AiError(f"{self.title} failed: {said}", advice)

    def _recipe(self, scratch: str, query: Query) -> list[str]:
        system_file = written(scratch, "instructions.md", f"{query.system}\n\n{_PREFACE}")
        return [*self.arguments(scratch, system_file, query), *self._model_flags]

    @contextmanager
    def _started(self, arguments: Sequence[str], scratch: str) -> Iterator[Child]:
        program = find_program(self.name)
        if program is None:
            raise AiError(
                f"{self.title} is not installed: there is no '{self.name}' on PATH.",
                f"Run: npm install -g {self.package}",
            )
        argv = [program, *arguments]
        debug.log("program", argv)
        folder = os.path.join(scratch, "empty")
        os.mkdir(folder)
        try:
            child = Child(argv, folder, {**os.environ, **self.variables})
        except OSError as error:
            raise AiError(
                f"{program} cannot be started: {error.strerror}.",
                f"Install it again: npm install -g {self.package}",
            ) from error
        try:
            yield child
        finally:
            child.end()
            debug.log(f"{self.name} stderr", "\n".join(child.complaints))

    def _said(self, arguments: Sequence[str], scratch: str) -> Said:
        deadline = time.monotonic() + _QUESTION_SECONDS
        with self._started(arguments, scratch) as child:
            child.close_input()
            try:
                output = b"".join(iter(lambda: child.next_line(deadline), None))
            except (TimeoutError, Flooded) as error:
                advice = f"Run '{self.name}' yourself to see why."
                raise AiError(f"{self.title} does not respond.", advice) from error
            return Said(child.end(_EXIT_SECONDS), output.decode(errors="replace"), child.complaints)

    def _version(self) -> str:
        found = re.search(r"\d+\.\d+\S*", self.ask("--version").output)
        return found[0] if found else "(unknown version)"

    def _rejection(self, said: Said) -> AiError | None:
        for line in said.complaints:
            if re.search(_REJECTION, line, re.IGNORECASE):
                return self.unsupported(f"rejects a safety flag ({one_line(line, 160)})")
        return None

    def _stopped(self, said: Said) -> AiError:
        errors = [line for line in said.complaints if "error" in line.lower()] or said.complaints
        last_words = f": {one_line(errors[-1])}" if errors else "."
        return AiError(
            f"{self.title} stopped without a reply (exit status {said.status}){last_words}",
            "Check it with: ai doctor",
        )


def written(folder: str, name: str, text: str) -> str:
    path = os.path.join(folder, name)
    with open(path, "w", encoding="utf-8", errors="replace") as file:
        file.write(text)
    return path


def count(reported: object) -> int | None:
    return reported if isinstance(reported, int) else None


def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="ai-", ignore_cleanup_errors=True)


def _events(child: Child, deadline: float) -> Iterator[Event]:
    while line := child.next_line(deadline):
        event = None
        # A wrapper or an update notice may print other lines.
        with suppress(ValueError, RecursionError):
            event = json.loads(line)
        if isinstance(event, dict):
            yield event
