"""Fit the embedded model's certainty to how often its commands are right.

    python -m benchmarks.accuracy.calibrate --model FILE.gguf alfa-even SUITE.toml

Prints the entry for `CALIBRATED` in `agent/small_model/certainty.py`. Fit again whenever the
prompt, the examples or the signs change much.
"""

import argparse
import json
import os
import sys
from collections.abc import Iterator, Sequence

import numpy as np

from ai_cli.agent.small_model.certainty import UNCALIBRATED, Calibration, Signs
from ai_cli.backends.local.catalog import fingerprint
from benchmarks.accuracy import product
from benchmarks.accuracy.__main__ import UNSEEN, load, spread
from benchmarks.accuracy.places import BenchmarkError
from benchmarks.accuracy.root import scratch_folder
from benchmarks.accuracy.task import Task

# How firmly each weight is held to its uncalibrated value. A few hundred outcomes are little.
FIRMNESS = 3.0
NEWTON_STEPS = 30

Outcome = tuple[Signs, bool]


def outcomes(tasks: Sequence[Task], model: str) -> Iterator[Outcome]:
    """Every candidate of every request, read from the real `ai`'s debug log."""
    choice = product.Choice(model=model)
    with product.scratch_home() as home:
        (home / "config.toml").write_text('debug = "file"\n')
        log = home / "debug.log"
        with product.resident_server(choice, home):
            ask = product.Product(choice, home, product.model_paths(choice), {})
            for task in tasks:
                log.write_text("")
                ask(task)
                for line in log.read_text().splitlines():
                    for command, signs in json.loads(line.partition("] candidates: ")[2] or "[]"):
                        yield Signs(*signs), task.fault(command) is None


def fit(known: Sequence[Outcome]) -> Calibration:
    signs = np.array([(1, *signs) for signs, _ in known], dtype=float)
    right = np.array([is_right for _, is_right in known], dtype=float)
    prior = np.array([UNCALIBRATED.bias, *UNCALIBRATED.weights], dtype=float)
    weights = np.zeros_like(prior)
    for _ in range(NEWTON_STEPS):
        chance = 1 / (1 + np.exp(-signs @ weights))
        slope = signs.T @ (chance - right) + FIRMNESS * (weights - prior)
        curve = (signs.T * chance * (1 - chance)) @ signs + FIRMNESS * np.eye(len(prior))
        weights -= np.linalg.solve(curve, slope)
    bias, *rest = (round(float(weight), 2) for weight in weights)
    return Calibration(bias, Signs(*rest))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("suites", nargs="+", metavar="SUITE")
    parser.add_argument("--model", required=True, type=os.path.realpath, metavar="FILE.gguf")
    parser.add_argument("--limit", type=int, metavar="N", help="N tasks of each suite")
    arguments = parser.parse_args()
    if any(suite in UNSEEN or "held_out" in suite for suite in arguments.suites):
        parser.error("an unseen set is for reporting, not for fitting")
    try:
        with scratch_folder() as scratch:
            suites = (spread(load(suite, scratch), arguments.limit) for suite in arguments.suites)
            known = list(outcomes([task for suite in suites for task in suite], arguments.model))
    except BenchmarkError as error:
        sys.exit(str(error))
    print(f"{len(known)} candidates, {sum(is_right for _, is_right in known)} right")
    print(f'"{fingerprint(arguments.model)}": {fit(known)},')


if __name__ == "__main__":
    main()
