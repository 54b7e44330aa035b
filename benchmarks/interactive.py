"""The interactive mode beside a bare terminal and its peers: python -m benchmarks.interactive"""

import os
import re
import select
import tempfile
import time
from functools import partial
from pathlib import Path

import psutil

from benchmarks import peers
from benchmarks.timing import side_by_side
from tests.support.model_server import ModelServer, answer
from tests.support.user import User

MEGABYTES = 100
# How long a quick typist takes over a request.
TYPING_SECONDS = 0.3


def read_until(terminal, pattern):
    """Faster than pexpect, whose own reading would hide the relay's cost."""
    recent = b""
    while not re.search(pattern, recent):
        assert select.select([terminal.child_fd], [], [], 60)[0], recent
        recent = recent[-32:] + os.read(terminal.child_fd, 1 << 16)


def exchange(terminal, keys, pattern):
    os.write(terminal.child_fd, keys)
    read_until(terminal, pattern)


def relay(user):
    (user.home / ".bashrc").write_text("PS1='ready> '\n")
    (user.folder / "big").write_bytes((b"x" * 99 + b"\n") * MEGABYTES * 10_000)
    terminals = {"bare": user.spawn(program="bash"), "ai": user.spawn("shell")}
    for terminal in terminals.values():
        read_until(terminal, b"ready> ")

    def each(keys, pattern, rounds):
        jobs = {name: partial(exchange, it, keys, pattern) for name, it in terminals.items()}
        return side_by_side(jobs, rounds)

    process = psutil.Process(terminals["ai"].pid)
    before = process.memory_info().rss
    cat = each(b"cat big\r", b"ready> ", 3)
    growth = (process.memory_info().rss - before) / 1e6
    print(
        f"cat of {MEGABYTES} MB: {cat['ai']:.0f} ms, bare {cat['bare']:.0f} ms: "
        f"{cat['ai'] / cat['bare']:.2f} times; memory grew by {growth:.1f} MB"
    )
    key = each(b"k", b"k", 500)
    print(
        f"a key: {key['ai']:.3f} ms, bare {key['bare']:.3f} ms: {key['ai'] - key['bare']:+.3f} ms"
    )


def start(user, server):
    sgpt = peers.shell_gpt(user.home, server.url)

    def until_prompt(prompt, *words, **options):
        began = time.perf_counter()
        terminal = user.spawn(*words, **options)
        read_until(terminal, prompt)
        seconds = time.perf_counter() - began
        terminal.close(force=True)
        return seconds

    jobs = {
        "ai": partial(until_prompt, b"ai>"),
        "sgpt": partial(until_prompt, b">>>", "--repl", "temp", program=sgpt.program, **sgpt.env),
    }
    took = side_by_side(jobs, 7)
    print(
        f"prompt ready: {took['ai']:.0f} ms, shell-gpt {took['sgpt']:.0f} ms: "
        f"{took['ai'] / took['sgpt']:.2f} times"
    )


def request(user, server):
    aichat, arrivals, ports = peers.aichat(user.home, server.url), [], set()

    def reply(received):
        arrivals.append(time.perf_counter())
        if "response_format" not in received.body:
            return peers.reply_to_any_tool(received)
        ports.add(received.client_port)
        return answer("Answered.")

    server.reply(reply)
    terminal = user.spawn()
    read_until(terminal, b"ai>")

    def from_enter():
        exchange(terminal, b"list the files", b"files")
        time.sleep(TYPING_SECONDS)
        began = time.perf_counter()
        exchange(terminal, b"\r", b"tokens")
        return arrivals[-1] - began

    def from_start():
        began = time.perf_counter()
        user.run(*aichat.request, "list the files", program=aichat.program, **aichat.env)
        return arrivals[-1] - began

    took = side_by_side({"ai": from_enter, "aichat": from_start}, 20)
    print(
        f"Enter to request: {took['ai']:.1f} ms, aichat from its start {took['aichat']:.1f} ms: "
        f"{took['ai'] / took['aichat']:.2f} times; connections used: {len(ports)}"
    )


def main():
    with tempfile.TemporaryDirectory() as scratch, ModelServer() as server:
        user = User(Path(scratch), server)
        try:
            request(user, server)
            start(user, server)
            relay(user)
        finally:
            user.leave()


if __name__ == "__main__":
    main()
