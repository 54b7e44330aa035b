"""Transcription by an OpenAI-compatible provider."""

import json

from urllib3 import encode_multipart_formdata

from ai_cli.backends.openai.client import OpenAiBackend
from ai_cli.backends.openai.failures import ApiFailure, in_plain_words
from ai_cli.core.errors import AiError
from ai_cli.frontends.voice.audio import as_wav

DEFAULT_MODEL = "whisper-1"


def transcribe(samples: bytes, backend: OpenAiBackend, model: str, language: str) -> str:
    fields: dict[str, str | tuple[str, bytes, str]] = {"model": model}
    if language not in ("", "auto"):
        fields["language"] = language
    fields["file"] = ("request.wav", as_wav(samples), "audio/wav")
    body, kind = encode_multipart_formdata(fields)
    advice = "Check voice.model, or use Whisper here: ai config set voice.engine local"
    try:
        with backend.call("POST", "/audio/transcriptions", body, kind) as response:
            return str.strip(json.loads(response.read())["text"])
    except ApiFailure as failure:
        error = in_plain_words(failure, backend.connection._replace(model=model))
        if failure.status in (400, 404, 405):
            error.advice = advice
        raise error from failure
    except (ValueError, TypeError, KeyError) as error:
        raise AiError(f"{backend.connection.endpoint} sent no transcription.", advice) from error
