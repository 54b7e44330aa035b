"""Which earlier command, if any, a repeated request gets."""

from collections.abc import Iterable

from ai_cli.core.exchange import Decision
from ai_cli.history.records import Record

_OBJECTIONS = (
    Decision.DECLINED,
    Decision.REVISED,
    Decision.PASSED_TO_MODEL,
    Decision.EDITED_IN_SHELL,
)


def recallable(repeats: Iterable[Record]) -> Record | None:
    """The user's last word decides. `repeats` has the newest first."""
    approved_since: set[str] = set()
    for record in repeats:
        was = record.exchange
        if record.undone or was.decision in _OBJECTIONS or was.status not in (None, 0):
            return None
        if was.decision == Decision.APPROVED and was.status == 0:
            approved_since.add(was.command)
            if len(approved_since) > 1:
                return None
            if was.stands_alone and not was.has_secret:
                return record
    return None
