"""PowerShell and cmd. Only plain pipelines of cmdlets that read are proved safe."""

import re

from ai_cli.core.effects import Action, Effect, FileEffect, Kind, Span, Unknown
from ai_cli.core.verdict import SimpleCommand
from ai_cli.safety import credentials, disasters, values
from ai_cli.safety.reading import Scope
from ai_cli.safety.values import listed

_TOKEN = r"""(?:'[^']*'|"[^"]*"|\{[^{}]*\}|[^\s|;&'"{}()])+|\|\||&&|[^\s]|\n"""
_SEPARATORS = ("|", ";", "&&", "||", "\n", "&", "(", ")")
_SHOWS_CONTENTS = listed("get-content gc type cat select-string sls import-csv format-hex")
_READS = _SHOWS_CONTENTS + listed(
    "get-childitem gci dir ls get-item gi get-itemproperty get-location gl pwd get-process gps "
    "get-service gsv get-date get-command gcm get-alias get-member gm get-module get-history "
    "get-filehash get-acl get-psdrive get-volume get-disk get-partition get-computerinfo get-host "
    "get-netipaddress get-netadapter get-nettcpconnection get-netroute get-netipconfiguration "
    "get-winevent get-eventlog get-hotfix get-timezone get-uptime get-culture get-random "
    "get-unique get-executionpolicy get-localuser get-scheduledtask get-ciminstance test-path "
    "resolve-path split-path join-path select-object select where-object where ? sort-object "
    "group-object group measure-object measure compare-object format-table ft format-list fl "
    "format-wide out-string out-host out-null write-output echo write-host convertto-json "
    "convertfrom-json convertto-csv convertfrom-csv foreach-object % whoami"
)
_CMD_READS = listed("dir type echo ver vol whoami where tree findstr systeminfo tasklist")
_DELETES = listed("remove-item ri rm del erase rd rmdir")
_ERASES_DISK = listed("format-volume clear-disk initialize-disk remove-partition diskpart format")
_OTHERS = (
    ("stop-process spps kill taskkill", Kind.SIGNAL, "stops processes"),
    ("invoke-webrequest iwr invoke-restmethod irm curl wget", Kind.SEND, "uses the network"),
    ("invoke-expression iex start-process invoke-command", Kind.STARTS, "starts another program"),
    ("set-location cd sl push-location pop-location", Kind.SHELL, "changes the shell's folder"),
    ("stop-computer restart-computer shutdown", Kind.REMOVE, "shuts down or restarts the machine"),
)
_WRITES = listed(
    "set-content add-content clear-content out-file new-item copy-item move-item rename-item "
    "export-csv tee-object expand-archive compress-archive cp mv copy move ren mkdir md"
)
# Properties of the current item, compared with constants: `{ $_.Length -gt 1MB }`.
_PLAIN_BLOCK = (
    r"(?i)\{(?:\s|\$_(?:\.\w+)*+(?!\s*[(=])|\$(?:true|false|null)\b|-[a-z]+\b|'[^']*'|\"[^\"$`]*\""
    r"|(?<=\s)\d[\d.]*(?:[kmgt]b)?\b)*\}"
)
_WHOLE_LISTING = (
    r"(?i)\s*(?:get-childitem|gci|dir|ls)\s+(?:-path )?(\S+)(?: -(?:recurse|force))*\s*\|\s*"
)
_VITAL = (
    r"(?:[a-z]:|%systemdrive%|\$env:systemdrive)?(?:/(?:windows(?:/system32)?|users(?:/[^/]+)?"
    r"|program files(?: \(x86\))?|programdata))?|~|\$home|hklm:(?:/software|/system)?"
    r"|(?:\$env:|%)(?:userprofile|systemroot|windir|programfiles|homepath)%?(?:/system32)?"
)


def read(command: str, scope: Scope) -> None:
    stages: list[list[re.Match[str]]] = [[]]
    # PowerShell also takes typographic quotes and dashes for the plain ones.
    if re.search("[`\u2013-\u2015\u2018-\u201e\x00-\x08\x0b-\x1f]", command):
        scope.add(Kind.UNREADABLE, "uses syntax that can't be read", Span(0, len(command)))
    for token in re.finditer(_TOKEN, command):
        if token[0] not in _SEPARATORS:
            stages[-1].append(token)
            continue
        stages.append([])
        if token[0] in "&()":
            scope.add(Kind.UNREADABLE, "uses syntax that can't be read", Span(*token.span()))
    for stage in filter(None, stages):
        span = Span(stage[0].start(), stage[-1].end())
        _stage([token[0] for token in stage], span, scope, command)


def _stage(words: list[str], span: Span, scope: Scope, command: str) -> None:
    name, arguments = words[0].lower().removesuffix(".exe"), words[1:]
    reading = scope.reading
    reading.commands.append(SimpleCommand(words[0], tuple(arguments), span, scope.folder))
    paths = [word.replace("\\", "/").replace('"', "").replace("'", "") for word in arguments]

    def add(kind: Kind, reason: str, action: Action | None = None) -> None:
        file = FileEffect(action, Unknown()) if action else None
        reading.effects.append(Effect(kind, reason, span, file, command=len(reading.commands) - 1))

    if name in map(str.lower, reading.facts.functions):
        add(Kind.STARTS, f"runs your own alias or function {values.shown(words[0])}")
    if name.startswith("$") and "=" in "".join(words[:2]):
        add(Kind.SHELL, "changes the shell's state")
        reading.changes_shell = True
    if name in _ERASES_DISK:
        add(Kind.WRECK, "erases a disk")
    elif name in _DELETES:
        add(Kind.FILE, "deletes files", Action.DELETE)
        recursive = re.search(r"(?i)\s(-r\w*|-fr|/s)\b", command)
        # The paths may come down a pipe: `Get-ChildItem C:\ | Remove-Item -Recurse`.
        before = re.fullmatch(
            _WHOLE_LISTING,
            command[: span.start],
        )
        piped = [before[1].replace("\\", "/").strip("'\"")] if before else []
        if recursive and any(
            _is_vital(each, scope) for path in paths + piped for each in path.split(",")
        ):
            add(Kind.WRECK, "wipes a home folder or the system")
    elif name in _WRITES:
        add(Kind.FILE, "writes files", Action.OVERWRITE)
    elif name in ("iex", "invoke-expression") and re.search(r"(?i)https?:|\b(iwr|irm)\b", command):
        add(Kind.DOWNLOADED_CODE, "runs downloaded code")
    elif known := next((entry for entry in _OTHERS if name in entry[0].split()), None):
        add(known[1], known[2])
        reading.changes_shell |= known[1] is Kind.SHELL
    elif name not in (_CMD_READS if scope.shell == "cmd" else _READS):
        # Its arguments are not read either, so no allowlist entry may cover it.
        add(Kind.STARTS, f"runs {values.shown(words[0])}, whose effects are unknown")
    if not all(_is_plain(word, name, scope.shell) for word in arguments):
        add(Kind.UNREADABLE, "uses syntax that can't be read")
    if any(
        re.match(r"(?i)(-\w+:)?(env:|variable:)|//|-(computer|cn|cimsession)", path)
        for path in paths
    ):
        add(Kind.CREDENTIALS, "reads variables or another machine")
    shown = name in _SHOWS_CONTENTS or re.search(
        r"(?i)\|\s*(get-content|gc|select-str|sls)", command
    )
    globs = (path.lower().translate(values.ACTIVATE) for path in paths if path)
    if shown and any(map(credentials.is_credential, globs)):
        add(Kind.CREDENTIALS, "reads credentials")


def _is_plain(word: str, name: str, shell: str) -> bool:
    if shell == "cmd":
        return not re.search(r"[<>^%!'{}]", word) and word.count('"') % 2 == 0
    if word.startswith("{"):
        return bool(re.fullmatch(_PLAIN_BLOCK, word))
    if name in ("foreach-object", "%"):  # A bare name would call that method on each item.
        return False
    unquoted = re.sub(r"""'[^']*'|"[^"$]*\"""", "", word)
    return not re.search(
        r"""[<>@{}'"#\[]|\$""", re.sub(r"(?i)\$(home|pwd|true|false)\b", "", unquoted)
    )


def _is_vital(path: str, scope: Scope) -> bool:
    if not path or path.startswith("-") or re.fullmatch(r"/[a-zA-Z]", path):
        return False
    folder = re.sub(r"/(\*(\.\*)?)?$", "", path)
    home = scope.reading.facts.home.replace("\\", "/")
    if re.fullmatch(_VITAL, folder.lower()) or folder.lower() == home.lower():
        return True
    return folder.startswith("/") and disasters.vital_place(scope, folder, True) is not None
