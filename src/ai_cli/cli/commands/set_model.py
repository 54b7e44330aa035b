"""`ai set-model`."""

from argparse import Namespace

from ai_cli.cli.app import App
from ai_cli.cli.setting_changes import change_setting
from ai_cli.core import status
from ai_cli.core.errors import Declined, UsageError
from ai_cli.ui.line_input import read_line

# Providers list these beside their chat models.
_NOT_FOR_CHAT = ("embed", "whisper", "tts", "dall-e", "moderation", "transcribe", "image", "sora")


def run(app: App, args: Namespace) -> int:
    name = args.name or _pick(app)
    if not args.dry_run:
        change_setting(app, "model", name)
    app.note(f"{'This would set ' * args.dry_run}model = {name}")
    return status.OK


def _pick(app: App) -> str:
    listed = app.backend.models()
    models = [m for m in listed if not any(word in m.id.lower() for word in _NOT_FOR_CHAT)]
    models.sort(key=lambda model: model.id)
    for number, model in enumerate(models, 1):
        remark = "  (current)" * (model.id == app.backend.model)
        remark += f"  (retires {model.shutdown_date})" if model.shutdown_date else ""
        app.out.say("description", f"{number:4}  {model.id}{remark}")
    if app.questions is None:
        raise Declined("There is no terminal to ask on.", "Name one: ai set-model NAME")
    names = [model.id for model in models]
    answer = read_line(app.questions.terminal, "Model (number or name): ", choices=names).strip()
    if not answer:
        raise Declined("The model was not changed.")
    if not answer.isdecimal():
        return answer
    if not 0 < int(answer) <= len(names):
        raise UsageError(f"There is no model number {answer}.", "The model was not changed.")
    return names[int(answer) - 1]
