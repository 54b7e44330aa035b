"""Speech from flite, and the real Whisper tiny, downloaded and converted once into .tools/."""

import os
import subprocess

from ai_cli.frontends.voice import conversion
from ai_cli.system.files import locked
from ai_cli.system.http import Http
from ai_cli.system.hub import Hub
from tests.support.user import TOOLS

REPOSITORY = "openai/whisper-tiny"
# Kept, so that a loopback hub can serve it.
CHECKPOINT = TOOLS / "whisper" / "checkpoint"
MODEL = TOOLS / "whisper" / "ggml-tiny.bin"
WORDS = "list the files in this folder"


def fill_cache():
    with locked(str(MODEL.with_name("lock"))):
        if not MODEL.exists():
            hub = Hub(Http())
            files = [file for file in hub.files(REPOSITORY) if file.path in conversion.FILES]
            hub.download(files, str(CHECKPOINT))
            conversion.convert(str(CHECKPOINT), f"{MODEL}.part")
            os.replace(f"{MODEL}.part", MODEL)


def speak(path):
    subprocess.run(["flite", "-voice", "rms", "-t", WORDS, "-o", path], check=True)
    return path


if __name__ == "__main__":
    fill_cache()
