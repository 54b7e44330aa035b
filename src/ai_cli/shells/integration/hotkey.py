"""The hotkey, as each shell spells it."""

import re

from ai_cli.core.errors import AiError

DEFAULT = "ctrl+g"

# Tab, Enter, Backspace and the terminal's signals; Ctrl+T flips modes in `ai shell`.
_TAKEN = "cdhijmqstz"
_FUNCTION_KEYS = ("OP", "OQ", "OR", "OS", *(f"[{n}~" for n in (15, 17, 18, 19, 20, 21, 23, 24)))


def spell_hotkey(shell: str, name: str) -> str:
    """The key as one word of the shell's, or nothing for `none`."""
    written = name.strip().lower() or DEFAULT
    if written == "none":
        return ""
    if (match := re.fullmatch(r"(?:ctrl|control|c)[-+ ]([a-z])", written)) and (
        match[1] not in _TAKEN
    ):
        key = match[1]
        spellings = (rf"'\C-{key}'", rf"\c{key}", f"'Ctrl+{key}'")
    elif match := re.fullmatch(r"(?:alt|meta|escape|a|m)[-+ ]([a-z0-9])", written):
        key = match[1]
        spellings = (rf"'\e{key}'", rf"\e{key}", f"'Alt+{key}'")
    elif match := re.fullmatch(r"f([1-9]|1[0-2])", written):
        code = _FUNCTION_KEYS[int(match[1]) - 1]
        spellings = (rf"'\e{code}'", rf"\e'{code}'", f"'F{match[1]}'")
    else:
        raise AiError(
            f"The setting keys.hotkey is '{name}', which cannot be the hotkey.",
            f"Use Ctrl with a letter other than {' '.join(_TAKEN)}, Alt with a letter or digit, "
            "F1 to F12, or none: ai config set keys.hotkey alt+e",
        )
    return spellings[{"fish": 1, "powershell": 2}.get(shell, 0)]
