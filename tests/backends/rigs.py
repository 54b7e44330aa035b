"""Each back end with a model behind it that can be told how to behave.

Every `will_*` gives the words of a request that brings that behaviour about.
"""

import json
import os
import re
import socket
import socketserver
import sys
import threading
from contextlib import suppress

import psutil

from tests.support import wire_formats
from tests.support.model_server import Raw, answer, commands, error, stream
from tests.support.programs import install_claude, install_codex
from tests.support.user import ROOT

MCP_SERVER = [sys.executable, str(ROOT / "tests/support/mcp_server.py")]
SWITCH = json.dumps({"type": "config", "action": "set_provider", "value": "openrouter"})


def processes_of(user):
    """The command lines of all that runs with the user's home."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.environ().get("HOME") == str(user.home):
                found.append(process.cmdline())
    return found


def as_edit(text):
    block = f"<<<<<<< SEARCH\nPLACEHOLDER\n=======\n{text}\n>>>>>>> REPLACE"
    return (
        f"<action_response>\n<action>EDIT</action>\n<replacements>\n{block}\n</replacements>\n"
        "</action_response>"
    )


class Hosted:
    command = "printf '%s\\n' \"é & <b> &amp; \\$1\" > made"
    answer = "A pipe joins two programs."
    cause_of_failure = "the quota is gone"

    def __init__(self, user, server):
        self.user, self.server = user, server
        self.is_waiting = threading.Event()
        self.released = threading.Event()

    def encoded(self, text):
        return stream(text)

    def truncated(self, text):
        return stream(text, "length")

    def will_say(self, *texts):
        self.server.reply(*map(self.encoded, texts))
        return "do the thing"

    def will_propose(self):
        return self.will_say(commands(self.command))

    def will_answer(self):
        return self.will_say(answer(self.answer))

    def will_switch_provider(self):
        return self.will_say(SWITCH)

    def will_be_cut_off(self):
        # Whole JSON, so that only the provider's word for it gives it away.
        self.server.reply(self.truncated(commands("touch made")))
        return "do the thing"

    def will_fail(self):
        self.server.reply(error(400, self.cause_of_failure))
        return "do the thing"

    def will_hang(self):
        def hold(request):
            self.is_waiting.set()
            self.released.wait()
            return self.encoded(commands("touch made"))

        self.server.reply(hold)
        return "do the thing"

    def leftovers(self):
        return processes_of(self.user)

    def close(self):
        self.released.set()


class OpenRouter(Hosted):
    def __init__(self, user, server):
        super().__init__(user, server)
        user.env.update(OPENROUTER_BASE_URL=server.url, OPENROUTER_API_KEY="dummy-router-key")


class Codex(Hosted):
    def __init__(self, user, server):
        super().__init__(user, server)
        install_codex(user, server)

    def encoded(self, text):
        return wire_formats.responses(text)

    def truncated(self, text):
        return wire_formats.responses(text, cut_off=True)


class Claude(Hosted):
    def __init__(self, user, server):
        super().__init__(user, server)
        install_claude(user, server)

    def encoded(self, text):
        return wire_formats.messages(("StructuredOutput", text))

    def truncated(self, text):
        return wire_formats.messages(("StructuredOutput", text), stop_reason="max_tokens")


class Operator(Hosted):
    def encoded(self, text):
        return stream(as_edit(text))

    def truncated(self, text):
        return stream(as_edit(text).partition(">>>>>>>")[0], "length")


class Embedded:
    """The real model says what it likes, so only the mechanism can be checked."""

    command = answer = None
    cause_of_failure = "model"

    def __init__(self, user, model):
        self.user = user
        self.is_waiting = threading.Event()
        self.released = threading.Event()
        self._relay = None
        user.env["AI_CLI_MODEL"] = str(model)

    def will_propose(self):
        return "print the current directory"

    def will_answer(self):
        return "what is a symbolic link"

    def will_switch_provider(self):
        return "switch to openrouter"

    def will_be_cut_off(self):
        self.released.set()
        return self.will_hang()

    def will_fail(self):
        broken = self.user.home / "broken.gguf"
        broken.write_bytes(b"GGUF" + bytes(100))
        self.user.env["AI_CLI_MODEL"] = str(broken)
        return self.will_propose()

    def will_hang(self):
        """Stands between `ai` and its server, and passes on no more than a reply's first token."""
        assert self.user.run("--print", self.will_propose()).returncode == 0
        record = json.loads((self.user.home / ".ai-cli/local/server.json").read_text())
        front, back = record["socket_path"], record["socket_path"] + "2"
        os.rename(front, back)
        rig = self

        class Relay(socketserver.StreamRequestHandler):
            def handle(self):
                head = b"".join(iter(self.rfile.readline, b"\r\n"))
                length = int(re.search(rb"(?i)content-length: (\d+)", head)[1])
                with socket.socket(socket.AF_UNIX) as upstream:
                    upstream.connect(back)
                    upstream.sendall(head + b"Connection: close\r\n\r\n" + self.rfile.read(length))
                    reply = b"".join(iter(lambda: upstream.recv(65536), b""))
                token = re.search(rb'"content":"[^"].*?\n\n', reply)
                self.wfile.write(reply[: token.end()] if token else reply)
                if token:
                    rig.is_waiting.set()
                    rig.released.wait()

        self._relay = socketserver.ThreadingUnixStreamServer(front, Relay)
        self._paths = back, front
        threading.Thread(target=self._relay.serve_forever, args=(0.02,), daemon=True).start()
        # Like none of the built-in examples, which would stand in for the model.
        return "frobnicate zorblax"

    def leftovers(self):
        """Its server is meant to stay."""
        return [argv for argv in processes_of(self.user) if "local.server" not in " ".join(argv)]

    def close(self):
        self.released.set()
        if self._relay:
            self._relay.shutdown()
            self._relay.server_close()
            os.rename(*self._paths)
        self.user.run("local", "stop")


def without_end(reply):
    """The same reply, from a connection that is lost before its last event."""
    return Raw(
        [piece for piece in reply.body if not re.search(b"completed|message_(d|stop)", piece)]
    )
