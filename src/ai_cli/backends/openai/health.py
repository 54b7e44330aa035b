"""`ai doctor` for a hosted model: the key, the server, and whether the model is retiring."""

import time
from collections.abc import Iterator

from ai_cli.backends.openai.client import OpenAiBackend
from ai_cli.core.errors import AiError
from ai_cli.core.health import Finding

# Announced by OpenAI. A date in the provider's own list of models wins.
_SHUTDOWNS = {
    **dict.fromkeys(("gpt-4o", "gpt-4o-mini", "gpt-4.1", "gpt-4.1-mini"), "2027-01-14"),
    **dict.fromkeys(("gpt-5", "gpt-5-mini", "gpt-5-nano"), "2026-12-11"),
    "gpt-5.4-nano": "2027-04-01",
}
_PICK_ANOTHER = "Pick another with: ai set-model"


def check(backend: OpenAiBackend) -> Iterator[Finding]:
    connection = backend.connection
    listed = None
    try:
        listed = {model.id: model.shutdown_date for model in backend.models()}
        if "openrouter.ai" in connection.endpoint:
            # Its list of models is public, so it proves nothing about the key.
            backend.get("/key")
    except AiError as error:
        yield Finding("problem", "provider", error.message, error.advice)
    else:
        source = connection.credential.source
        accepted = f"accepts the key from {source}" if source else "answers without a key"
        yield Finding("ok", "provider", f"{connection.endpoint} {accepted}")

    model = connection.model
    if model is None:
        return
    shutdown = (listed or {}).get(model) or _SHUTDOWNS.get(model.removeprefix("openai/"))
    if shutdown and shutdown <= time.strftime("%Y-%m-%d"):
        yield Finding("problem", "model", f"{model} was retired on {shutdown}", _PICK_ANOTHER)
    elif shutdown:
        yield Finding("warning", "model", f"{model} will be retired on {shutdown}", _PICK_ANOTHER)
    elif listed and not listed.keys() & {model, f"{model}:latest", model.partition(":")[0]}:
        yield Finding("warning", "model", f"the provider does not list {model}", _PICK_ANOTHER)
    elif listed:
        yield Finding("ok", "model", model)
