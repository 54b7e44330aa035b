"""What every back end says about a reply that did not come whole."""

from ai_cli.core.errors import AiError, BadReply
from ai_cli.system.text import one_line

MAX_REPLY_CHARACTERS = 200_000


def nothing_offered(cause: str) -> BadReply:
    return BadReply(f"{cause}, so nothing is offered.", "Try again.")


def cut_off(how: str) -> BadReply:
    return nothing_offered(f"The model's reply was cut off ({one_line(how).rstrip('.')})")


def refused(reason: str = "") -> BadReply:
    said = f": {one_line(reason)}" if reason else "."
    return BadReply(f"The model refused{said}", "Try other words.")


def too_slow() -> AiError:
    return AiError(
        "The model did not finish its reply in time.",
        "Try again, or wait longer: ai config set network.timeout SECONDS",
    )


def within_limit(text: str) -> str:
    if len(text) > MAX_REPLY_CHARACTERS:
        raise nothing_offered(f"The reply passed {MAX_REPLY_CHARACTERS:,} characters")
    return text
