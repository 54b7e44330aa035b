"""Features whose libraries are installed only on request."""

import os
import sys
from importlib.util import find_spec

from ai_cli.core.errors import AiError

# By the file that each leaves in the environment.
_INSTALLERS = {
    "uv-receipt.toml": "uv tool install --force '.[{}]'",
    "pipx_metadata.json": "pipx install --force '.[{}]'",
    f"{os.path.basename(sys.executable)}._pth": "script/build-archive {}",
}


def require_extra(feature: str, extra: str, *modules: str) -> None:
    if not all(map(find_spec, modules)):
        used = (how for name, how in _INSTALLERS.items() if os.path.exists(f"{sys.prefix}/{name}"))
        install = next(used, "pip install '.[{}]'").format(extra)
        raise AiError(f"{feature} needs an extra. In ai's source folder: {install}")
