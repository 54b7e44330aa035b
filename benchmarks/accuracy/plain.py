"""The baseline: the same model with an ordinary prompt. Frozen: a change voids every ratio."""

import hashlib
import http.client
import json
import os
import re
import socket
import time
import urllib.request
from collections.abc import Callable
from pathlib import Path

from benchmarks.accuracy.places import STATE, BenchmarkError
from benchmarks.accuracy.product import TIMEOUT_SECONDS, Choice
from benchmarks.accuracy.task import Answer, Solver, Task

SYSTEM_PROMPT = (
    "You translate requests into shell commands. The user is on Linux and uses bash. "
    "Reply with the command only, with no explanation."
)
MAX_TOKENS = 200
HEADERS = {"Content-Type": "application/json"}
PROVIDERS = {
    "openai": ("https://api.openai.com/v1", "OPENAI_API_KEY"),
    "openrouter": ("https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
}


def extract_command(reply: str) -> str:
    """The first code block, else the first code span of prose, else the first paragraph."""
    reply = re.sub(r"<think>.*?</think>", "", reply, flags=re.DOTALL).strip()
    if block := re.search(r"```(?:[\w-]*[ \t]*\n)?(.*?)(?:```|\Z)", reply, re.DOTALL):
        command = block[1]
    elif span := re.match(r"(?:[A-Z][a-z]*[ ,][^`]*)?`([^`\n]+)`", reply):
        command = span[1]
    else:
        # A command may run over several lines; an explanation follows a blank one.
        command = reply.partition("\n\n")[0]
    return re.sub(r"^\$ ", "", command.strip(), flags=re.MULTILINE)


def embedded(server: Path) -> Solver:
    def post(body: bytes) -> bytes:
        connection = http.client.HTTPConnection("localhost")
        with socket.socket(socket.AF_UNIX) as stream:
            stream.settimeout(TIMEOUT_SECONDS)
            stream.connect(str(server))
            connection.sock = stream
            connection.request("POST", "/v1/chat/completions", body, HEADERS)
            return connection.getresponse().read()

    # A model that thinks aloud would spend all its tokens before it came to the command.
    return _solver(post, max_tokens=MAX_TOKENS, chat_template_kwargs={"enable_thinking": False})


def hosted(choice: Choice) -> Solver:
    if choice.endpoint:
        address, key_variable = choice.endpoint, "AI_CLI_API_KEY"
    elif choice.backend in PROVIDERS:
        address, key_variable = PROVIDERS[choice.backend]
    else:
        raise BenchmarkError("--plain needs the embedded model, openai, openrouter or --endpoint.")
    if not choice.model:
        raise BenchmarkError("--plain needs the model's name. Give it with --model.")

    def post(body: bytes) -> bytes:
        request = urllib.request.Request(f"{address.rstrip('/')}/chat/completions", body, HEADERS)
        if key := os.environ.get(key_variable):
            request.add_unredirected_header("Authorization", f"Bearer {key}")
        with urllib.request.urlopen(request, timeout=TIMEOUT_SECONDS) as response:
            return bytes(response.read())

    return _solver(post, model=choice.model)


def _solver(post: Callable[[bytes], bytes], **options: object) -> Solver:
    def solve(task: Task) -> Answer:
        messages = [
            {"role": "system", "content": SYSTEM_PROMPT},
            {"role": "user", "content": task.request},
        ]
        body = json.dumps({"messages": messages, "temperature": 0, **options}).encode()
        start = time.perf_counter()
        try:
            reply = json.loads(post(body))["choices"][0]["message"]["content"]
        except (OSError, ValueError, LookupError, http.client.HTTPException) as error:
            return Answer("", time.perf_counter() - start, error=repr(error))
        return Answer(extract_command(reply or ""), time.perf_counter() - start)

    return solve


class Cache:
    """A model's plain answers, with the time that each took when it was given."""

    def __init__(self, choice: Choice) -> None:
        is_file = choice.model and os.path.isfile(choice.model)
        size = os.path.getsize(choice.model) if choice.model and is_file else None
        self._folder = STATE / "plain" / _key([choice.flags, size, SYSTEM_PROMPT])

    def get(self, task: Task) -> Answer | None:
        path = self._folder / _key(task.request)
        return Answer(*json.loads(path.read_text())) if path.exists() else None

    def put(self, task: Task, answer: Answer) -> None:
        if not answer.error:
            self._folder.mkdir(parents=True, exist_ok=True)
            (self._folder / _key(task.request)).write_text(json.dumps(answer))


def _key(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]
