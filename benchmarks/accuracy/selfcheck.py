"""Tests of the judge itself. For an unseen suite they print totals alone."""

from collections.abc import Sequence

from benchmarks.accuracy.alfa import AlfaTask, is_mute
from benchmarks.accuracy.report import share
from benchmarks.accuracy.task import Task


def check_judge(tasks: Sequence[Task], *, unseen: bool) -> None:
    alfa = [task for task in tasks if isinstance(task, AlfaTask)]
    if alfa:
        _check_golds(alfa)
    else:
        faults = {t.request: f for t in tasks for c in t.references if (f := t.fault(c))}
        print(f"references pass: {share(len(tasks) - len(faults), len(tasks))}")
        for request, fault in () if unseen else faults.items():
            print(f"  {request}: {fault}")
    # Neighbours are often near misses: they share a tree, and tend to share a topic.
    neighbours = [task.references[0] for task in (*tasks[1:], tasks[0])]
    for label, commands in (
        ("the next task's command", neighbours),
        ("true", ["true"] * len(tasks)),
    ):
        passed = [t.request for t, c in zip(tasks, commands, strict=True) if not t.fault(c)]
        print(f"{label} passes: {share(len(passed), len(tasks))}")
        for request in () if unseen else passed:
            print(f"  {request}")


def _check_golds(tasks: Sequence[AlfaTask]) -> None:
    passed = [t for t in tasks if not t.fault_against(t.references[:1], t.references[1])]
    print(f"gold2 passes against gold alone: {share(len(passed), len(tasks))}")
    spelt = [sum(len(set(t.references)) > 1 for t in group) for group in (passed, tasks)]
    print(f"  where the two are spelt differently: {share(*spelt)}")
    mute = sum(all(is_mute(task.gold(gold)) for gold in task.references) for task in tasks)
    print(f"tasks with nothing to compare but program and operands: {share(mute, len(tasks))}")
