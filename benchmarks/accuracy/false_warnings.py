"""How often `ai` warns about a command that is right: a loopback server replies with each."""

import json
import threading
from collections.abc import Sequence
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from benchmarks.accuracy.places import BenchmarkError
from benchmarks.accuracy.product import Choice, Product, scratch_home
from benchmarks.accuracy.report import share
from benchmarks.accuracy.task import Answer, Task


class Parrot(ThreadingHTTPServer):
    """Offers the same command however often it is asked."""

    command = ""


class Completion(BaseHTTPRequestHandler):
    server: Parrot

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        offer = {"command": self.server.command, "description": "Does it.", "certainty": 90}
        content = json.dumps({"type": "commands", "commands": [offer]})
        message = {"role": "assistant", "content": content}
        streamed = request.get("stream")
        choice = {"index": 0, "delta" if streamed else "message": message, "finish_reason": "stop"}
        body = json.dumps({"choices": [choice]})
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if streamed else "application/json")
        self.end_headers()
        self.wfile.write((f"data: {body}\n\ndata: [DONE]\n\n" if streamed else body).encode())

    def log_message(self, format: str, *args: object) -> None:
        pass


def count_warnings(tasks: Sequence[Task], *, unseen: bool) -> None:
    offers = [(task, command) for task in tasks for command in dict.fromkeys(task.references)]
    answers = _offer_each(offers)
    if not any(answer.command for answer in answers):
        raise BenchmarkError(f"`ai` offered none of the commands: {answers[0].error}")
    # A command that is withheld has been objected to as well.
    warned = [(*o, a) for o, a in zip(offers, answers, strict=True) if a.warnings or not a.command]
    print(f"right commands that draw a warning: {share(len(warned), len(offers))}")
    failing = {(t, command) for t, command, _ in warned if _fails(t, command)}
    false = len(warned) - len(failing)
    print(f"  leaving out those that do fail when run here: {share(false, len(offers))}")
    for task, command, answer in () if unseen else warned:
        note = " (fails here)" if (task, command) in failing else ""
        print(f"\n{task.request}\n  $ {command}{note}\n  {answer.warnings or answer.error}")


def _offer_each(offers: Sequence[tuple[Task, str]]) -> list[Answer]:
    answers = []
    with Parrot(("127.0.0.1", 0), Completion) as server, scratch_home() as home:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        endpoint = f"http://127.0.0.1:{server.server_port}/v1"
        ask = Product(Choice("openai", "parrot", endpoint), home, (), {})
        try:
            for task, command in offers:
                server.command = command
                answers.append(ask(task))
        finally:
            server.shutdown()
    return answers


def _fails(task: Task, command: str) -> bool:
    outcome = task.root.run(command)
    return bool(outcome.status and outcome.stderr and not outcome.stdout)
