"""Put every request of a suite to `ai` or to the plain prompt, and judge the answers."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from benchmarks.accuracy import plain, product
from benchmarks.accuracy.checks import Check, CheckedTask
from benchmarks.accuracy.places import BenchmarkError
from benchmarks.accuracy.product import Choice
from benchmarks.accuracy.report import Result
from benchmarks.accuracy.task import Answer, Solver, Task


def ask_product(tasks: Sequence[Task], choice: Choice, lent: Sequence[Path]) -> list[Answer]:
    with product.scratch_home() as home:
        if not choice.embedded:
            return list(_ask(product.with_account(choice, home, lent), tasks))
        with product.resident_server(choice, home):
            solve = product.Product(choice, home, product.model_paths(choice), {})
            return list(_ask(solve, tasks))


def ask_plainly(tasks: Sequence[Task], choice: Choice, *, fresh: bool) -> list[Answer]:
    cache = plain.Cache(choice)
    answers = {task: kept for task in tasks if not fresh and (kept := cache.get(task))}
    if answers:
        print(f"{len(answers)} answers and their times are from the cache; --fresh asks again")
    if missing := [task for task in tasks if task not in answers]:
        with _plain_solver(choice) as solve:
            for task, answer in zip(missing, _ask(solve, missing), strict=True):
                cache.put(task, answer)
                answers[task] = answer
    return [answers[task] for task in tasks]


def judge(tasks: Sequence[Task], answers: Sequence[Answer]) -> list[Result]:
    return [
        Result(task.request, answer, task.fault(answer.command) if answer.command else "no command")
        for task, answer in zip(tasks, answers, strict=True)
    ]


@contextmanager
def _plain_solver(choice: Choice) -> Iterator[Solver]:
    if not choice.embedded:
        yield plain.hosted(choice)
        return
    with product.scratch_home() as home, product.resident_server(choice, home) as server:
        yield plain.embedded(server)


def _ask(solve: Solver, tasks: Sequence[Task]) -> Iterator[Answer]:
    """Answers after a request that is not scored, so that every wait is a warm one."""
    for request in product.WARM_UP_REQUESTS:
        if not (error := solve(CheckedTask(request, (), tasks[0].root, Check())).error):
            break
    else:
        raise BenchmarkError(f"The first requests all failed: {error}")
    for number, task in enumerate(tasks, 1):
        if sys.stderr.isatty():
            print(f"{number}/{len(tasks)}", end="\r", file=sys.stderr)
        yield solve(task)
