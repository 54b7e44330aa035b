"""Several commands as one line, which stops at the first failure as `ai` itself would."""

import re
from collections.abc import Sequence

# Any of these could take the `&&` that follows for its own, or bind more loosely than it.
_LOOSE = r"[;\n#]|\|\||(?<![&>])&(?![&>])|\\$"


def joined(shell: str, commands: Sequence[str]) -> str:
    if len(commands) == 1:
        return commands[0]
    if shell == "powershell":
        first, *rest = commands
        return f"{first}\nif ($?) {{ {joined(shell, rest)}\n}}"
    group = "begin; {}\nend" if shell == "fish" else "{{ {}\n}}"
    return " && ".join(group.format(text) if re.search(_LOOSE, text) else text for text in commands)
