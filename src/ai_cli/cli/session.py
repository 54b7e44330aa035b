"""Serving one request or one command, with the front end that the flags ask for."""

from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ai_cli.agent.loop import Agent
from ai_cli.agent.services import Mode
from ai_cli.cli.app import App
from ai_cli.cli.wiring.executors import make_executor
from ai_cli.config import keys, paths
from ai_cli.core.errors import AiError
from ai_cli.core.model import Usage
from ai_cli.frontends.console import ConsoleFrontend
from ai_cli.frontends.scripted import JsonFrontend, PrintFrontend
from ai_cli.history.conversations import LastConversation


def serve(app: App, args: Namespace, job: Callable[[Agent], int]) -> int:
    if app.live_agent is not None:
        return job(app.live_agent)
    never_runs = args.dry_run or args.print or (args.json and not args.yes)
    frontend = _frontend(app, args)
    mode = Mode(
        dry_run=never_runs,
        timeout=args.timeout,
        forecasts=not args.print or args.json,
        recalls=not (never_runs or args.yes or args.continues) and app.questions is not None,
        max_steps=app.settings[keys.MAX_STEPS],
    )
    agent = None
    try:
        agent = Agent(app, frontend, make_executor(app, args), mode)
        with remembering(app, agent, continues=args.continues):
            return job(agent)
    except AiError as error:
        if isinstance(frontend, JsonFrontend):
            frontend.fail(error)
        raise
    finally:
        if isinstance(frontend, JsonFrontend):
            backend = vars(app).get("backend")
            app.out.write(
                frontend.text(
                    backend=backend and backend.name,
                    model=backend and backend.model,
                    usage=(agent.consultation.usage if agent else Usage())._asdict(),
                )
            )


@contextmanager
def remembering(app: App, agent: Agent, *, continues: bool) -> Iterator[None]:
    """Keeps what `agent` says inside as this terminal's last conversation."""
    is_kept = app.settings[keys.HISTORY]
    last, turns = LastConversation(paths.home("conversations")), agent.consultation.turns
    earlier = last.load() if continues and is_kept else []
    turns += earlier
    if continues and not earlier:
        lack = (
            "This terminal has no earlier conversation"
            if is_kept
            else "History is off and no conversation is kept"
        )
        app.note(f"{lack}, so a new one begins.")
    try:
        yield
    finally:
        # A request that got no reply does not replace the one before it.
        known = set(map(id, earlier))
        is_kept = is_kept and app.settings[keys.HISTORY]
        if is_kept and any(turn.role == "assistant" and id(turn) not in known for turn in turns):
            last.save(turns)


def _frontend(app: App, args: Namespace) -> ConsoleFrontend:
    if args.json:
        return JsonFrontend(app.screen, app.hide)
    if args.print:
        return PrintFrontend(app.screen, app.out)
    return ConsoleFrontend(app.screen, app.questions)
