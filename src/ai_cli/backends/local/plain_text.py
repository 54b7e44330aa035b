"""Keeping text from being read as one of the model's control tokens, such as its end of turn."""

import re
from functools import cache

from ai_cli.backends.local.record import Record
from ai_cli.core.model import Query

_COULD_BE_A_TOKEN = r"<[^\s<>]{1,40}>|\[/?[A-Z_]{1,40}\]"


def as_plain_text(query: Query, server: Record) -> Query:
    """The same query, with a space put into each control token. The model says which they are."""

    @cache
    def is_control(word: str) -> bool:
        with_controls, without = (
            server.call("/tokenize", {"content": word, "parse_special": parses})
            for parses in (True, False)
        )
        return bool(with_controls != without)

    def plain(text: str) -> str:
        return re.sub(
            _COULD_BE_A_TOKEN, lambda m: f"{m[0][0]} {m[0][1:]}" if is_control(m[0]) else m[0], text
        )

    messages = [message._replace(content=plain(message.content)) for message in query.messages]
    return query._replace(system=plain(query.system), messages=messages)
