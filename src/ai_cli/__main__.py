"""The `ai` command."""

import gc
import sys


def main() -> None:
    # Collections cost several milliseconds at start-up, when nearly nothing is garbage yet.
    gc.set_threshold(100_000)
    try:
        from ai_cli.cli.main import run

        status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = 130
    # Spares the interpreter a last pass over everything that was imported.
    gc.freeze()
    sys.exit(status)


if __name__ == "__main__":
    main()
