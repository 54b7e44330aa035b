"""The one fake: a loopback server that stands in for hosted model APIs."""

import json
import threading
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Received(NamedTuple):
    method: str
    path: str
    headers: dict
    raw: bytes
    client_port: int

    @property
    def body(self):
        return json.loads(self.raw)

    @property
    def text(self):
        """All that the model was told."""
        return "\n".join(message["content"] for message in self.body["messages"])


class Raw(NamedTuple):
    """A response exactly as given. `body` is bytes, or pieces of bytes sent one by one."""

    body: object = b""
    status: int = 200
    headers: tuple = (("Content-Type", "text/event-stream"),)


def commands(*texts, risk="safe", certainty=95, description="Does it.", **more):
    fields = {"description": description, "risk": risk, "certainty": certainty, **more}
    return json.dumps({"type": "commands", "commands": [{**fields, "command": t} for t in texts]})


def answer(text):
    return json.dumps({"type": "answer", "text": text})


def event(data):
    return f"data: {json.dumps(data)}\n\n".encode()


def delta(text=None, finish_reason=None):
    return event({"choices": [{"delta": {"content": text}, "finish_reason": finish_reason}]})


def stream(text, finish_reason="stop"):
    pieces = [delta(text[start : start + 24]) for start in range(0, len(text), 24)]
    usage = event({"choices": [], "usage": {"prompt_tokens": 120, "completion_tokens": 30}})
    return Raw([*pieces, delta(None, finish_reason), usage, b"data: [DONE]\n\n"])


def as_json(data, status=200, **headers):
    named = [(name.replace("_", "-"), value) for name, value in headers.items()]
    return Raw(json.dumps(data).encode(), status, (("Content-Type", "application/json"), *named))


def error(status, message, headers=None, **fields):
    return as_json({"error": {"message": message, **fields}}, status, **(headers or {}))


class ModelServer(ThreadingHTTPServer):
    """Gives its `replies` in order, and repeats the last.

    A reply is the model's text, a `Raw` response, or a function from the request to either.
    `routes` maps the end of any other path to a reply.
    """

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}/v1"
        self.requests = []
        self.routes = {"/models": as_json({"data": [{"id": "gpt-6-luna"}, {"id": "other"}]})}
        self.closing = threading.Event()
        self._replies = deque([answer("No reply was prepared.")])
        self._turn = threading.Lock()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def reply(self, *replies):
        self._replies = deque(replies)

    def next_reply(self, request):
        with self._turn:
            self.requests.append(request)
            for ending, reply in self.routes.items():
                if request.path.partition("?")[0].endswith(ending):
                    return reply
            return self._replies.popleft() if len(self._replies) > 1 else self._replies[0]

    def handle_error(self, request, client_address):
        """Clients that hang up are part of many tests."""

    def __exit__(self, *unused):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Received(self.command, self.path, headers, raw, self.client_address[1])
        reply = self.server.next_reply(request)
        reply = reply(request) if callable(reply) else reply
        reply = stream(reply) if isinstance(reply, str) else reply
        self.send_response(reply.status)
        for name, value in (*reply.headers, ("Transfer-Encoding", "chunked")):
            self.send_header(name, value)
        self.end_headers()
        for piece in filter(None, [reply.body] if isinstance(reply.body, bytes) else reply.body):
            self.wfile.write(b"%x\r\n%s\r\n" % (len(piece), piece))
        self.wfile.write(b"0\r\n\r\n")

    do_GET = do_POST  # noqa: N815

    def log_message(self, *unused):
        pass
