"""What the shell integration costs: at a shell's start, at each prompt, and in a request.

Each case takes turns with the same case without the integration. Requests go to a loopback server.

    python -m benchmarks.integration
"""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from ai_cli.core.conversation import Turn
from ai_cli.history.conversations import LastConversation
from ai_cli.shells.integration.scripts import EXTENSIONS
from ai_cli.shells.integration.startup import guarded_line
from tests.integration.shells import HOTKEY, KINDS, Shell, write_startup_file
from tests.support.model_server import ModelServer, commands
from tests.support.user import User

ROUNDS = 11


def milliseconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return 1000 * (time.perf_counter() - start)


def compare(label: str, bare: Callable[[], float], ours: Callable[[], float], rounds: int) -> None:
    without, with_ours = map(median, zip(*[(bare(), ours()) for _ in range(rounds)], strict=True))
    added, ratio = with_ours - without, with_ours / without
    print(f"  {label:26}{without:8.1f}{with_ours:8.1f}{added:+8.1f}{ratio:7.2f}", flush=True)


def first_prompt(user: User, name: str) -> float:
    shells = []
    taken = milliseconds(lambda: shells.append(Shell(user, name)))
    shells[0].close(force=True)
    return taken


def hotkey(shell: Shell) -> float:
    shell.send("list them")
    shell.see("them")

    def press() -> None:
        shell.send(HOTKEY)
        shell.see("certainty").see(f"<{shell.count}> ")

    taken = milliseconds(press)
    shell.do()
    return taken


def measure(name: str, scratch: Path, server: ModelServer) -> None:
    plain, user = User(scratch / "plain", server), User(scratch / "ours", server)
    saved = scratch / f"init.{EXTENSIONS[name]}"
    saved.write_text(user.run("init", name).stdout)
    write_startup_file(plain, name)
    write_startup_file(user, name, guarded_line(name, str(saved)))
    print(f"{name:28}{'without':>8}{'with':>8}{'added':>8}{'ratio':>7}")
    rounds = 5 if name == "powershell" else ROUNDS
    compare("start", lambda: first_prompt(plain, name), lambda: first_prompt(user, name), rounds)
    bare, ours = Shell(plain, name), Shell(user, name)

    def line(label: str, text: str, rounds: int) -> None:
        compare(
            label,
            lambda: milliseconds(lambda: bare.do(text)),
            lambda: milliseconds(lambda: ours.do(text)),
            rounds,
        )

    line("prompt after success", "true", 3 * rounds)
    line("prompt after failure", "false", 3 * rounds)
    server.reply(commands("cd ."))
    line("ai --print", "ai --print stay", rounds)
    line("ai --yes, running cd", "ai --yes stay", rounds)
    printing = lambda: milliseconds(lambda: bare.do("ai --print stay"))  # noqa: E731
    compare("hotkey, beside --print", printing, lambda: hotkey(ours), rounds)
    for shell in (bare, ours):
        shell.close(force=True)


def main() -> None:
    print("Medians, in milliseconds.")
    with tempfile.TemporaryDirectory() as folder, ModelServer() as server:
        for name in KINDS:
            measure(name, Path(folder, name), server)
        user = User(Path(folder, "tab"))
        tab = median(milliseconds(lambda: user.run("--complete", "ai c")) for _ in range(ROUNDS))
        print(f"an answer to Tab: {tab:.1f}")
        last = LastConversation(f"{folder}/conversations")
        turns = [Turn("user", "list them"), Turn("assistant", commands=("ls",))]
        saving = median(milliseconds(lambda: last.save(turns)) for _ in range(100))
        print(f"keeping the conversation: {saving:.2f}")


if __name__ == "__main__":
    main()
