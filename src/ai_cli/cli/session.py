"""Serving one request or one command, with the front end that the flags ask for."""

from argparse import Namespace
from collections.abc import Callable

from ai_cli.agent.loop import Agent
from ai_cli.agent.services import Mode
from ai_cli.cli.app import App
from ai_cli.cli.wiring.executors import make_executor
from ai_cli.config import keys
from ai_cli.core.errors import AiError
from ai_cli.frontends.console import ConsoleFrontend
from ai_cli.frontends.scripted import JsonFrontend, PrintFrontend


def serve(app: App, args: Namespace, job: Callable[[Agent], int]) -> int:
    never_runs = args.dry_run or args.print or (args.json and not args.yes)
    frontend = _frontend(app, args)
    mode = Mode(
        dry_run=never_runs,
        timeout=args.timeout,
        forecasts=not args.print or args.json,
        recalls=not (never_runs or args.yes or args.continues) and app.questions is not None,
        max_steps=app.settings[keys.MAX_STEPS],
    )
    agent = Agent(app, frontend, make_executor(app, args), mode)
    if not isinstance(frontend, JsonFrontend):
        return job(agent)
    try:
        return job(agent)
    except AiError as error:
        frontend.fail(error)
        raise
    finally:
        backend = vars(app).get("backend")
        app.out.write(
            frontend.text(
                backend=backend and backend.name,
                model=backend and backend.model,
                usage=agent.consultation.usage._asdict(),
            )
        )


def _frontend(app: App, args: Namespace) -> ConsoleFrontend:
    if args.json:
        return JsonFrontend(app.screen, app.hide)
    if args.print:
        return PrintFrontend(app.screen, app.out)
    return ConsoleFrontend(app.screen, app.questions)
