"""Failures that users see as one or two lines, never as a traceback."""

from ai_cli.core import status


class AiError(Exception):
    """`ai` could not do its job. `message` names the cause and `advice` the next step."""

    exit_status = status.FAILED

    def __init__(self, message: str, advice: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.advice = advice


class UsageError(AiError):
    """The call itself is wrong."""

    exit_status = status.MISUSE


class Declined(AiError):
    """The user said no, or there was nobody to ask."""

    exit_status = status.DECLINED


class BadReply(AiError):
    """The model's reply was cut off, refused or malformed, so none of it may be offered."""
