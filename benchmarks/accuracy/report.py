"""The figures of a run, and what is kept of it."""

import json
import statistics
import sys
import time
from collections.abc import Sequence
from typing import NamedTuple

from benchmarks.accuracy.places import STATE
from benchmarks.accuracy.task import Answer

CERTAINTY_BANDS = ((0, 20), (20, 40), (40, 60), (60, 80), (80, 90), (90, 101))


class Result(NamedTuple):
    request: str
    answer: Answer
    fault: str | None


def share(part: int, whole: int) -> str:
    return f"{part}/{whole} ({part / whole:.1%})" if whole else "0/0"


def print_scores(results: Sequence[Result]) -> None:
    print(f"solved: {_solved(results)}")
    unanswered = [result.answer for result in results if not result.answer.command]
    failed = sum(bool(answer.error) for answer in unanswered)
    print(f"no command offered: {len(unanswered)}, of which errors: {failed}")
    print(f"median warm wait: {statistics.median(r.answer.seconds for r in results):.2f} s")
    if warned := [result for result in results if result.answer.warnings]:
        print(f"solved despite a warning: {_solved(warned)}")
    rated = [(r.answer.certainty, r) for r in results if r.answer.certainty is not None]
    if rated:
        print(f"\n{'certainty':<11}{'mean':<6}right")
    for low, high in CERTAINTY_BANDS:
        if band := [(certainty, result) for certainty, result in rated if low <= certainty < high]:
            mean = statistics.mean(certainty for certainty, _ in band)
            print(f"{f'{low}-{high - 1}':<11}{mean:<6.0f}{_solved([r for _, r in band])}")


def _solved(results: Sequence[Result]) -> str:
    return share(sum(result.fault is None for result in results), len(results))


def write_details(name: str, results: Sequence[Result]) -> None:
    path = STATE / "details" / f"{name}-{time.strftime('%Y%m%d-%H%M%S')}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    rows = (
        {"request": r.request, **r.answer._asdict(), "verdict": r.fault or "right"} for r in results
    )
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    print(f"\ndetails: {path}")


def count_run(suite: str, mode: str) -> None:
    """Record a look at an unseen suite, before it starts: an abandoned run counts too."""
    path = STATE / "runs.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    run = {"suite": suite, "mode": mode, "time": time.strftime("%FT%T"), "words": sys.argv[1:]}
    with path.open("a") as log:
        log.write(f"{json.dumps(run)}\n")
    runs = [json.loads(line) for line in path.read_text().splitlines()]
    number = sum((run["suite"], run["mode"]) == (suite, mode) for run in runs)
    print(f"{suite} is an unseen set; this is run {number} in the mode '{mode}'")
