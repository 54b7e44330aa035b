"""`ai replay ID`."""

from argparse import Namespace

from ai_cli.cli.app import App
from ai_cli.cli.session import serve
from ai_cli.cli.wiring.storage import open_store
from ai_cli.core.errors import AiError, UsageError
from ai_cli.core.offer import Origin


def run(app: App, args: Namespace) -> int:
    store = open_store(app)
    record = store.get(args.id) if store.exists() else None
    store.database.close(keep_log=True)
    if record is None:
        raise UsageError(f"The history has no record {args.id}.", "See them with: ai history")
    was = record.exchange
    if not was.command:
        raise UsageError(f"Record {args.id} holds no command.", "See them with: ai history")
    if was.has_secret:
        raise AiError(
            f"The command of record {args.id} held a secret, which the history does not keep.",
            "Make the request again.",
        )
    warnings = []
    if was.folder != app.hide(app.facts.folder):
        warnings.append(f"it was made in another folder, {was.folder}")
    if was.shell != app.facts.shell:
        warnings.append(f"it was made for {was.shell}, and this shell is {app.facts.shell}")
    proposal = record.proposal._replace(warnings=tuple(warnings))
    return serve(app, args, lambda agent: agent.run(proposal, Origin.REPLAY, was.request))
