"""What a server's error means, whether to try again, and what to tell the user."""

import json
import re
import time
from collections.abc import Mapping
from typing import Any

from ai_cli.config.connection import Connection
from ai_cli.core.errors import AiError
from ai_cli.system.http import Response
from ai_cli.system.text import one_line

_BILLING = ("insufficient_quota", "credit_balance", "usage_limit_exceeded", "spend_limit_exceeded")


class ApiFailure(Exception):
    def __init__(self, status: int, body: Any, headers: Mapping[str, str]) -> None:
        error = body.get("error") or body if isinstance(body, dict) else body
        if isinstance(error, dict):
            message = error.get("message") or error.get("detail") or json.dumps(error)
            code = error.get("code")
            status = status or (code if isinstance(code, int) else 0)
        else:
            message = re.sub(r"<[^<>]*>", " ", str(error)[:5000])
        self.status = status
        self.headers = headers
        self.detail = one_line(str(message))
        # Servers name the cause in the message, `param`, `code` or `metadata`.
        self.everything = json.dumps(error)[:5000].lower()

    @property
    def is_billing(self) -> bool:
        return self.status == 402 or any(code in self.everything for code in _BILLING)

    @property
    def is_passing(self) -> bool:
        if self.is_billing or self.headers.get("x-should-retry") == "false":
            return False
        is_busy = self.status in (408, 409, 429, 500, 502, 503, 504, 529)
        return is_busy or self.headers.get("x-should-retry") == "true"

    @property
    def requested_wait(self) -> float | None:
        from email.utils import parsedate_to_datetime

        milliseconds, after = self.headers.get("retry-after-ms"), self.headers.get("retry-after")
        try:
            if milliseconds:
                return max(0.0, float(milliseconds) / 1000)
            if after and after[0].isalpha():
                return max(0.0, parsedate_to_datetime(after).timestamp() - time.time())
            return max(0.0, float(after)) if after else None
        except ValueError:
            return None


def failure_of(response: Response) -> ApiFailure:
    text = response.read().decode(errors="replace")
    try:
        body = json.loads(text)
    except (ValueError, RecursionError):
        body = text
    return ApiFailure(response.status, body, response.headers)


def failure_in(event: dict[str, Any]) -> ApiFailure | None:
    """An error that came inside an HTTP 200."""
    is_error = event.get("error") or event.get("object") == "error"
    return ApiFailure(0, event, {}) if is_error else None


def in_plain_words(failure: ApiFailure, connection: Connection) -> AiError:
    host = connection.endpoint.partition("://")[2].partition("/")[0].rpartition("@")[2]
    status, detail = failure.status, failure.detail
    said = (f" (HTTP {status})" if status else "") + (f": {detail}" if detail else ".")
    credential = connection.credential
    if status == 401:
        problem = f"rejected the API key from {credential.source}"
        problem = problem if credential.source else "needs an API key"
        return AiError(f"{host} {problem} (HTTP 401).", credential.advice)
    if failure.is_billing:
        return AiError(
            f"The account at {host} has no credit left{said}",
            "Check its billing, or use the embedded model: ai --backend local ...",
        )
    if 300 <= status < 400:
        return AiError(
            f"{host} redirects to {failure.headers.get('location')}, and a key never follows.",
            "If you trust that address, make it the endpoint.",
        )
    if "context" in failure.everything and re.search("length|size|window", failure.everything):
        return AiError(
            f"The request is too long for the model{said}",
            "Pipe less, or give a profile the model's context_tokens.",
        )
    if status in (400, 404, 410) and "model" in detail.lower():
        return AiError(
            f"{host} cannot use the model '{connection.model}'{said}",
            "Pick another with: ai set-model",
        )
    if status == 404:
        return AiError(f"No API at {connection.endpoint}{said}", "Most addresses end in /v1.")
    if status == 429:
        wait = failure.requested_wait
        when = f"in {wait:.0f} seconds" if wait and wait > 1 else "in a moment"
        return AiError(f"{host} is limiting your requests{said}", f"Try again {when}.")
    if 400 <= status < 500:
        return AiError(f"{host} refused the request{said}", "Check the set-up with: ai doctor")
    return AiError(f"{host} failed{said}", "Try again in a moment.")
