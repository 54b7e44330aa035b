"""A small model only writes commands, so we tell the other kinds of request apart ourselves."""

import re

from ai_cli.config.keys import BACKENDS
from ai_cli.core.replies import SettingChange

_SWITCH = r"(?:please )?(?:switch|change|set|use)(?: to)?(?: the| my| your)?"
_SETTINGS = (
    ("set_model", rf"{_SWITCH} model(?: to)? (\S+)"),
    ("set_model", rf"{_SWITCH} (\S*[\d/-]\S*) (?:as (?:the |my )?)?model"),
    ("set_provider", rf"{_SWITCH} (?:provider|back ?end)(?: to)? (\w+)"),
    ("set_provider", rf"(?:switch to|use) ({'|'.join(BACKENDS[:2] + BACKENDS[3:])})"),
    ("set_provider", rf"{_SWITCH} ({'|'.join(BACKENDS)}) (?:provider|back ?end|model)"),
)
_GENERAL_QUESTION = (
    r"(?:explain|why|what does .* (?:do|mean|stand for)\W*$|what(?: is|'s) an? "
    r"|what(?: is|'s| are) the differences? |how does .* work)"
)
_QUESTION_ABOUT_INPUT = r"(?:what|which|who|is|are|does|did|summari[sz]e|describe|translate)\b"


def setting_change(request: str) -> SettingChange | None:
    words = " ".join(request.split())
    if key := re.fullmatch(
        rf"{_SWITCH} (openai|openrouter) (?:api )?key(?: to)? (\S+)", words, re.IGNORECASE
    ):
        return SettingChange("set_key", key[1].lower(), key[2])
    for action, pattern in _SETTINGS:
        if match := re.fullmatch(pattern, words, re.IGNORECASE):
            return SettingChange(action, "", match[1])
    return None


def wants_answer(request: str, has_input: bool) -> bool:
    pattern = f"{_GENERAL_QUESTION}|{_QUESTION_ABOUT_INPUT}" if has_input else _GENERAL_QUESTION
    return re.match(pattern, request.strip(), re.IGNORECASE) is not None
