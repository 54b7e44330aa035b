"""Where `ai` keeps things. Nothing is ever read from the current folder."""

import os


def home(*parts: str) -> str:
    """The settings folder, or a path inside it."""
    folder = os.environ.get("AI_CLI_HOME") or os.path.join("~", ".ai-cli")
    return os.path.join(os.path.abspath(os.path.expanduser(folder)), *parts)


def settings_file() -> str:
    return home("config.toml")


def cache_file(name: str) -> str:
    return home("cache", f"{name}.json")
