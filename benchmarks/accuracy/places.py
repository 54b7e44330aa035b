"""Where the benchmark finds the checkout and keeps what it fetches and records."""

from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
TOOLS = CHECKOUT / ".tools"
STATE = TOOLS / "accuracy"


class BenchmarkError(Exception):
    """The run cannot go on; the message says why."""
