"""Run by the calling shell after a command, as `python -I -S stand_in.py FOLDER STATUS`.

It tells the waiting `ai` how the command ended. It then stays as the shell's foreground job, so
that `ai` can join its process group and have the terminal back. It imports nothing of ours.
"""

import marshal
import os
import signal
import sys

_FAILED = 125


def leave_keys_to_others() -> None:
    for name in ("SIGINT", "SIGQUIT"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.SIG_IGN)


def open_hold(path: str) -> int:
    """The reading end of the pipe that `ai` holds open. It never waits for an `ai` that is gone."""
    both_ends = os.open(path, os.O_RDWR)
    reading_end = os.open(path, os.O_RDONLY)
    os.close(both_ends)
    return reading_end


def main(folder: str, status: int) -> int:
    leave_keys_to_others()
    hold_path, done = os.path.join(folder, "hold"), os.path.join(folder, "done")
    hold = open_hold(hold_path) if os.path.exists(hold_path) else None
    try:
        here = os.getcwd()
    except OSError:
        here = os.environ.get("PWD", "")
    with open(done + ".tmp", "wb") as file:
        marshal.dump((os.getpid(), status, here, dict(os.environ)), file)
    os.replace(done + ".tmp", done)
    return 0 if hold is None else int(os.read(hold, 16) or _FAILED)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], int(sys.argv[2])))
