"""The real 360M model for tests, downloaded and converted once into .tools/."""

import os
import sys
from pathlib import Path

import pytest

from ai_cli.system.files import locked

REPOSITORY = "HuggingFaceTB/SmolLM2-360M-Instruct"
CACHE = Path(__file__).resolve().parents[2] / ".tools" / "model"
# Kept, so that a loopback hub can serve it.
CHECKPOINT = CACHE / "checkpoint"
MODEL = CACHE / "smollm2-360m-q8_0.gguf"


def fill_cache():
    with locked(str(CACHE / "lock")):
        if MODEL.exists():
            return
        from ai_cli.backends.local.catalog import HubModel
        from ai_cli.backends.local.conversion import convert
        from ai_cli.backends.local.pulling import plan_for
        from ai_cli.system.http import Http
        from ai_cli.system.hub import Hub

        hub = Hub(Http())
        plan = plan_for(hub, HubModel(REPOSITORY))
        print(f"Fetching the tests' model, {plan.describe()}", file=sys.stderr)
        hub.download(plan.files, str(CHECKPOINT), plan.converted_size)
        draft = MODEL.with_suffix(".part")
        convert(str(CHECKPOINT), str(draft), plan.quantisation, lambda size: None)
        os.replace(draft, MODEL)


@pytest.fixture(scope="session")
def local_model():
    """A GGUF file for `--model`. End the server that it starts with `ai local stop`."""
    fill_cache()
    return MODEL


if __name__ == "__main__":
    fill_cache()
