"""Secrets travel as placeholders and are put back only on this machine."""

import os
import re
from collections.abc import Callable, Iterable, Iterator

from ai_cli.core.errors import AiError
from ai_cli.system.secret_shapes import find_secrets

_PREFIX = "__SECRET_"
_PLACEHOLDER = _PREFIX + "[0-9A-F]{6}__"


def has_placeholder(text: str) -> bool:
    return _PREFIX in text and re.search(_PLACEHOLDER, text) is not None


def starred(hidden: str) -> str:
    """Redacted text for a person to read, where no secret will be put back."""
    return re.sub(_PLACEHOLDER, "****", hidden)


def masked(secret: str) -> str:
    """Enough of a key to tell it from another."""
    if not secret:
        return ""
    return f"****{secret[-4:]}" if len(secret) >= 20 else "****"


class Redactor:
    def __init__(self, secrets: Iterable[str] = ()) -> None:
        self._placeholders: dict[str, str] = {}
        self._secrets: dict[str, str] = {}
        # Looked for wherever they stand. Those found by shape are found by shape again.
        self._known: set[str] = set()
        for secret in secrets:
            self.learn(secret)

    @property
    def known_count(self) -> int:
        return len(self._known)

    def learn(self, secret: str) -> None:
        if len(secret) >= 6:
            self._known.add(secret)

    def hide(self, text: str) -> str:
        pieces, position = [], 0
        for start, end in _merged([*find_secrets(text), *self._occurrences(text)]):
            secret = text[start:end]
            if not re.fullmatch(_PLACEHOLDER, secret):
                pieces += [text[position:start], self._placeholder(secret)]
                position = end
        return "".join(pieces) + text[position:]

    def restore(self, text: str, spell: Callable[[str, str], str] | None = None) -> str:
        """Puts secrets back. `spell` gets the text before each, and quotes it for that place."""
        if _PREFIX not in text:
            return text

        def put_back(match: re.Match[str]) -> str:
            if match[0] not in self._secrets:
                raise AiError(
                    f"The command needs the secret {match[0]}, which this run does not hold.",
                    "Make the request again, with the secret in it.",
                )
            secret = self.restore(self._secrets[match[0]])
            # Once it is part of a command, it may be printed where no shape gives it away.
            self.learn(secret)
            return spell(text[: match.start()], secret) if spell else secret

        return re.sub(_PLACEHOLDER, put_back, text)

    def _occurrences(self, text: str) -> Iterator[tuple[int, int]]:
        for secret in self._known:
            start = text.find(secret)
            while start >= 0:
                yield start, start + len(secret)
                start = text.find(secret, start + len(secret))

    def _placeholder(self, secret: str) -> str:
        while secret not in self._placeholders:
            # Random, so that one from a stored conversation never names another run's secret.
            placeholder = f"{_PREFIX}{os.urandom(3).hex().upper()}__"
            if placeholder not in self._secrets:
                self._placeholders[secret] = placeholder
                self._secrets[placeholder] = secret
        return self._placeholders[secret]


def _merged(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged
