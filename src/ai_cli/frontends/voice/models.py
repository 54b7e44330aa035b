"""Bringing a Whisper model to this machine."""

import os
import shutil
from collections.abc import Callable

from ai_cli.core.errors import AiError, UsageError
from ai_cli.frontends.voice import conversion
from ai_cli.system.files import locked
from ai_cli.system.hub import Hub, Refused, cannot_write
from ai_cli.system.text import size_in_words

# It knows many languages, and takes only seconds on a processor.
DEFAULT = "base"
# The makers of whisper.cpp publish these as `ggml-NAME.bin`.
_REPOSITORY = "ggerganov/whisper.cpp"
_CONVERTIBLE = ("tiny", "base", "small", "medium")


def path_of(name: str, folder: str) -> str:
    """Where the model is, or will be once it is pulled."""
    if name.endswith(".bin") or "/" in name or os.sep in name:
        path = os.path.expanduser(name)
        # A relative name would let the current folder choose the model.
        if not (os.path.isabs(path) and os.path.isfile(path)):
            raise UsageError(
                f"voice.model is '{name}', which is not the full path of a file.",
                "Name a whisper.cpp file, or a size: ai config set voice.model base",
            )
        return path
    return os.path.join(folder, f"ggml-{name.lower()}.bin")


def pull(hub: Hub, name: str, folder: str, announce: Callable[[str], None]) -> None:
    """`announce` is told what is about to be downloaded, and may raise to prevent it."""
    name, target = name.lower(), path_of(name, folder)
    with locked(os.path.join(folder, "lock")):
        if os.path.exists(target):
            return
        try:
            offered = {file.path: file for file in hub.files(_REPOSITORY)}
            if (file := offered.get(os.path.basename(target))) is None:
                raise UsageError(
                    f"{_REPOSITORY} has no Whisper model '{name}'.",
                    "Use tiny, base, small or medium; with .en at the end, for English only.",
                )
            announce(f"Whisper {name} from {_REPOSITORY} ({size_in_words(file.size)})")
            hub.download([file], folder)
        except Refused:
            if name.removesuffix(".en") not in _CONVERTIBLE:
                raise
            _pull_checkpoint(hub, f"openai/whisper-{name}", target, announce)


def _pull_checkpoint(
    hub: Hub, repository: str, target: str, announce: Callable[[str], None]
) -> None:
    files = [file for file in hub.files(repository) if file.path in conversion.FILES]
    size, checkpoint = sum(file.size for file in files), f"{target}.checkpoint"
    announce(f"{repository} ({size_in_words(size)}), since {hub.host} refuses {_REPOSITORY}")
    hub.download(files, checkpoint, room_needed=size)
    draft = os.path.join(checkpoint, "converted.part")
    try:
        conversion.convert(checkpoint, draft)
        os.replace(draft, target)
    except (FileNotFoundError, KeyError, TypeError, ValueError) as error:
        raise AiError(
            f"{repository} is not laid out like a Whisper checkpoint: {error!r}.",
            f"Set voice.model to a whisper.cpp file, and delete {checkpoint}",
        ) from error
    except OSError as error:
        raise cannot_write(checkpoint, error) from error
    shutil.rmtree(checkpoint)
