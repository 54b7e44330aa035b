"""An exchange as a row of the history, and back."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from ai_cli.core.exchange import Exchange
from ai_cli.core.model import Usage
from ai_cli.core.replies import Proposal
from ai_cli.core.verdict import Risk
from ai_cli.system.text import clip

_MAX_REPLY_CHARACTERS = 16_000
_LARGEST_INTEGER = 2**63 - 1

Row = dict[str, Any]


class Record(NamedTuple):
    id: int
    # When it ended, in seconds since 1970.
    time: float
    # `ai undo` took it back.
    undone: bool
    exchange: Exchange

    @property
    def proposal(self) -> Proposal:
        """To be assessed afresh. Only a risk that the model raised is carried over."""
        was = self.exchange
        is_raised = f"the model calls it {was.risk}" in was.reasons
        return Proposal(was.command, was.description, Risk(was.risk) if is_raised else None)


def as_row(exchange: Exchange, time: float) -> Row:
    row = {**exchange._asdict(), **exchange.usage._asdict(), "time": time}
    del row["usage"]
    row["reasons"] = json.dumps(exchange.reasons)
    row["reply"] = clip(exchange.reply, _MAX_REPLY_CHARACTERS)
    return row


def as_record(stored: Mapping[str, Any]) -> Record:
    row = {name: from_sql(value) for name, value in stored.items()}
    row.update(
        usage=Usage(*(row[name] for name in Usage._fields)),
        reasons=tuple(json.loads(row["reasons"])),
        stands_alone=bool(row["stands_alone"]),
        has_secret=bool(row["has_secret"]),
    )
    exchange = Exchange(*(row[name] for name in Exchange._fields))
    return Record(row["id"], row["time"], bool(row["undone"]), exchange)


def searchable(row: Row) -> str:
    about = row["description"] if row["command"] else row["reply"]
    parts = dict.fromkeys((row["request"], row["command"], row["proposed"], about))
    return folded("\n".join(parts))


def folded(text: str) -> str:
    return text.casefold().encode(errors="backslashreplace").decode()


def to_sql(value: object) -> object:
    """SQLite's text is UTF-8 and its integers have 64 bits. File names and servers keep neither."""
    if isinstance(value, str):
        try:
            return value.encode().decode()
        except UnicodeEncodeError:
            return value.encode(errors="surrogatepass")
    return None if isinstance(value, int) and abs(value) > _LARGEST_INTEGER else value


def from_sql(value: Any) -> Any:
    return value.decode(errors="surrogatepass") if isinstance(value, bytes) else value
