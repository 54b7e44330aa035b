"""Features whose libraries are installed only on request."""

from importlib.util import find_spec

from ai_cli.core.errors import AiError


def require_extra(feature: str, extra: str, *modules: str) -> None:
    if not all(map(find_spec, modules)):
        raise AiError(f"{feature} needs an extra. In ai's source folder: pip install '.[{extra}]'")
