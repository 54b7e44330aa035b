"""`ai --explain CMD`."""

import json
from argparse import Namespace

from ai_cli.agent.consultation import Consultation
from ai_cli.agent.services import Mode
from ai_cli.cli.app import App
from ai_cli.core import status
from ai_cli.frontends.console import ConsoleFrontend
from ai_cli.ui.markdown import show_markdown


def run(app: App, args: Namespace) -> int:
    consultation = Consultation(app, ConsoleFrontend(app.screen, None), Mode())
    text = consultation.explain(args.explain, app.facts)
    if args.json:
        usage = consultation.usage._asdict()
        print(json.dumps({"type": "answer", "text": text, "usage": usage}))
    else:
        show_markdown(app.out, text)
    return status.OK
