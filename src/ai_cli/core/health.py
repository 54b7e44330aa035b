"""A line of `ai doctor`'s report."""

from typing import Literal, NamedTuple


class Finding(NamedTuple):
    level: Literal["ok", "warning", "problem"]
    subject: str
    detail: str
    advice: str = ""
