"""Running one process on a terminal of its own, so that its output is both seen and kept."""

import os
import signal
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import closing, suppress

from ai_cli.core.protocols import Outcome
from ai_cli.execution.live.relay import Ended, Relay
from ai_cli.system.excerpt import Excerpt
from ai_cli.system.processes import end_group


def run_on_terminal(
    invocation: list[str],
    timeout: float | None,
    captures: bool,
    *,
    cwd: str,
    env: Mapping[str, str],
    preexec_fn: Callable[[], None] | None,
    **unused: object,
) -> Outcome:
    """Stands in for `run_job`."""
    excerpt, timed_out = Excerpt(), False
    deadline = None if timeout is None else time.monotonic() + timeout
    relay = Relay(invocation, cwd, env, os.urandom(8).hex(), preexec_fn)
    ending = threading.Thread(target=end_group, args=(relay.process,))

    def sink(data: bytes) -> None:
        excerpt.add(data)
        relay.display.show(data)

    with closing(relay), relay.attached():
        with suppress(Ended):
            relay.next_mark(sink, keys=True, deadline=deadline)
            timed_out = True
            ending.start()
        try:
            while True:
                relay.next_mark(sink)
        except Ended as end:
            status = end.status
        if timed_out:
            ending.join()
    return Outcome(status, excerpt.text(), timed_out, interrupted=status == 128 + signal.SIGINT)
