import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from benchmarks.accuracy import alfa, checks, report, scoring
from benchmarks.accuracy.false_warnings import count_warnings
from benchmarks.accuracy.places import BenchmarkError
from benchmarks.accuracy.product import Choice
from benchmarks.accuracy.root import scratch_folder
from benchmarks.accuracy.selfcheck import check_judge
from benchmarks.accuracy.task import Task

HELD_OUT = Path(__file__).resolve().parent / "everyday" / "held_out.toml"
UNSEEN = ("alfa-odd", "everyday-held-out")
MODES = {
    "plain": "score the same model with an ordinary prompt",
    "warnings": "count the right commands that draw a warning from ai",
    "check-judge": "test the judge with right and wrong commands",
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.accuracy",
        description=sys.modules["benchmarks.accuracy"].__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("suite", help="alfa-even, alfa-odd, everyday-held-out or a suite's path")
    modes = parser.add_mutually_exclusive_group()
    for mode, text in MODES.items():
        modes.add_argument(f"--{mode}", dest="mode", action="store_const", const=mode, help=text)
    parser.set_defaults(mode="ai")
    parser.add_argument("--limit", type=int, metavar="N", help="N tasks, evenly spread")
    parser.add_argument("--fresh", action="store_true", help="with --plain: ignore cached answers")
    for flag in Choice._fields:
        parser.add_argument(f"--{flag}", help="as for ai")
    parser.add_argument(
        "--lend",
        action="append",
        default=[],
        type=lambda path: Path(path).resolve(),
        metavar="FOLDER",
        help="show ai a folder that its back end needs, read-only and on PATH",
    )
    arguments = parser.parse_args()
    if arguments.limit is not None and arguments.limit < 1:
        parser.error("--limit must be at least 1")
    if Path(arguments.suite).resolve() == HELD_OUT:
        arguments.suite = "everyday-held-out"
    if arguments.model and os.path.isfile(arguments.model):
        arguments.model = os.path.realpath(arguments.model)
    return arguments


def load(suite: str, scratch: Path) -> Sequence[Task]:
    if suite in ("alfa-even", "alfa-odd"):
        return alfa.load(scratch)[suite == "alfa-odd" :: 2]
    return checks.load(HELD_OUT if suite == "everyday-held-out" else Path(suite), scratch)


def spread(tasks: Sequence[Task], limit: int | None) -> Sequence[Task]:
    """Suites are grouped by topic and difficulty, so their first tasks are no fair sample."""
    count = min(limit or len(tasks), len(tasks))
    return [tasks[number * len(tasks) // count] for number in range(count)]


def measure(arguments: argparse.Namespace, tasks: Sequence[Task]) -> None:
    unseen = arguments.suite in UNSEEN
    if unseen:
        report.count_run(arguments.suite, arguments.mode)
    if arguments.mode == "check-judge":
        return check_judge(tasks, unseen=unseen)
    if arguments.mode == "warnings":
        return count_warnings(tasks, unseen=unseen)
    choice = Choice(*(getattr(arguments, flag) for flag in Choice._fields))
    if arguments.mode == "plain":
        answers = scoring.ask_plainly(tasks, choice, fresh=arguments.fresh)
    else:
        answers = scoring.ask_product(tasks, choice, arguments.lend)
    results = scoring.judge(tasks, answers)
    report.print_scores(results)
    if not unseen:
        report.write_details(f"{Path(arguments.suite).stem}-{arguments.mode}", results)
    return None


def main() -> None:
    arguments = parse_arguments()
    try:
        with scratch_folder() as scratch:
            measure(arguments, spread(load(arguments.suite, scratch), arguments.limit))
    except BenchmarkError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
