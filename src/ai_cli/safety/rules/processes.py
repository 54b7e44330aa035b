"""Processes and services."""

import re

from ai_cli.core.effects import Kind
from ai_cli.core.verdict import Need
from ai_cli.safety import values
from ai_cli.safety.call import Call
from ai_cli.safety.rule import (
    REPORTS,
    All,
    Has,
    Prints,
    Rule,
    administers,
    changes,
    configures,
    destroys,
    fetches,
    interactive,
    signals,
    starts,
    writes_elsewhere,
)

_services = changes("services")
_powers_off = Has(Kind.REMOVE, "shuts down or restarts the machine")
_schedules = Has(Kind.STARTS, "schedules commands")
_INSPECTS = (Need.PROCESSES, Need.INTERFACES)
_ASKS_SYSTEMD = (Need.SOCKETS, Need.PROCESSES)


def _ps(call: Call) -> None:
    previous = ""
    for word in call.arguments:
        is_value = re.fullmatch(r"-\w*[oOCuUpgGtk]|--\w+|[a-z]*[oOUk]", previous)
        bsd_letters = re.fullmatch(r"[acefhjlmrsuvwxT]*e[acefhjlmrsuvwxT]*", word)
        if (bsd_letters and not is_value) or re.fullmatch(r"-\w*E\w*|.*\benviron\b.*", word):
            call.add(Kind.CREDENTIALS, "prints variables, which may hold secrets")
        previous = word


def _kill_by_name(call: Call) -> None:
    signals(call)
    patterns = [operand for operand in call.operands if values.TEXTS not in operand]
    everything = patterns in (["."], [".*"], [""], ["init"], ["systemd"], ["launchd"])
    if everything or (not patterns and call.value("-u") in ("root", "0")):
        call.add(Kind.WRECK, "stops every process")


def _service(call: Call) -> None:
    if call.arguments != ["--status-all"] and call.arguments[1:] != ["status"]:
        _services(call)
    elif not values.is_literal(call.arguments[0]) or "/" in call.arguments[0]:
        starts(call)


def _crontab(call: Call) -> None:
    call.add(Kind.DESTROY, "replaces all scheduled jobs")


RULES = [
    Rule(
        "ps",
        raw=True,
        does=_ps,
        needs=_INSPECTS,
        safe=["ps aux --sort=-%mem", "ps -eo pid,user", "ps -u steve", "ps -C sleep"],
        risky=["ps eww 123"],
    ),
    Rule("pgrep pidof", prints=Prints.NAMES, needs=_INSPECTS, safe=["top -p $(pgrep -d, a)"]),
    Rule(
        "pstree pmap pwdx prtstat procs w lslocks lsns lsfd smem pidstat top htop btop atop",
        needs=_INSPECTS,
        safe=["top -bn1 | head", "pstree -p"],
    ),
    Rule("lsof", prints=Prints.NAMES, needs=_INSPECTS, safe=["lsof -i :8080", "lsof +D ."]),
    Rule(
        "fuser",
        "-n|--namespace=",
        on={"-k|--kill": signals},
        needs=_INSPECTS,
        safe=["fuser -v 80/tcp"],
        risky=["fuser -vk a"],
    ),
    Rule(
        "pkill killall skill",
        "-u|--user= -s|--signal= -f|--full -x|--exact -i",
        does=_kill_by_name,
        risky=["pkill node"],
        dangerous=["pkill -9 -u root", "pkill -9 ."],
    ),
    Rule("killall5", about="", does=Has(Kind.WRECK, "stops every process"), dangerous=["killall5"]),
    Rule("renice cpulimit xkill", does=changes("running processes"), risky=["renice 5 123"]),
    Rule("shutdown reboot halt poweroff init telinit", does=_powers_off, risky=["shutdown -h now"]),
    Rule(
        "systemctl",
        "-t|--type= --state= -p|--property= -P= -n|--lines= -o|--output= --user --system "
        "-a|--all -l|--full -q|--quiet --no-pager --no-legend --failed --plain --value --now "
        "--reverse",
        on={"-H|--host= -M|--machine=": fetches},
        shares_options=True,
        sub={
            ". status show cat help is-active is-enabled is-failed is-system-running get-default "
            "list-units list-unit-files list-timers list-sockets list-jobs list-dependencies "
            "list-machines list-automounts list-paths": REPORTS,
            "show-environment": Has(Kind.CREDENTIALS, "prints variables, which may hold secrets"),
            "start stop restart reload try-restart reload-or-restart kill daemon-reload "
            "reset-failed": _services,
            "enable disable mask unmask reenable preset link revert set-default "
            "set-property": administers,
            "reboot poweroff halt suspend hibernate kexec rescue emergency isolate": _powers_off,
            "edit": starts,
        },
        needs=_ASKS_SYSTEMD,
        safe=["systemctl --failed", "systemctl --user is-active a"],
        risky=["systemctl -t service stop a", "systemctl reboot"],
    ),
    Rule(
        "journalctl",
        "-u|--unit= -n|--lines? -p|--priority= -S|--since= -U|--until= -o|--output= -g|--grep= "
        "-t|--identifier= --cursor= --user",
        on={
            "--vacuum-size= --vacuum-time= --vacuum-files=": destroys("system logs"),
            "--rotate --flush --sync --relinquish-var --setup-keys --update-catalog "
            "--cursor-file=": administers,
        },
        needs=(Need.SOCKETS,),
        safe=["journalctl -u nginx --since today", "journalctl --disk-usage"],
        risky=["journalctl --vacuum-time=2d"],
    ),
    Rule(
        "hostnamectl timedatectl localectl loginctl networkctl resolvectl coredumpctl bootctl "
        "systemd-analyze",
        "--no-pager --no-legend -p|--property= --value --static --user",
        sub={
            ". status show list info list-timezones list-locales list-keymaps list-sessions "
            "list-users show-session show-user session-status user-status timesync-status "
            "statistics blame time critical-chain security calendar plot": REPORTS,
            "query": fetches,
            "*": administers,
        },
        needs=(Need.SOCKETS, Need.INTERFACES),
        safe=["timedatectl", "systemd-analyze blame"],
        risky=["hostnamectl set-hostname a"],
    ),
    Rule(
        "systemd-detect-virt systemd-cgls systemd-cgtop runlevel",
        needs=_ASKS_SYSTEMD,
        safe=["runlevel"],
    ),
    Rule(
        "service rc-service",
        raw=True,
        does=_service,
        needs=_ASKS_SYSTEMD,
        safe=["service nginx status"],
        risky=["service nginx stop"],
    ),
    Rule(
        "supervisorctl",
        sub={"status pid version": REPORTS, "*": _services},
        needs=(Need.SOCKETS,),
        safe=["supervisorctl status"],
    ),
    Rule(
        "pm2 update-rc.d chkconfig nginx apachectl",
        about="--version -v",
        does=_services,
        risky=["pm2 stop a"],
    ),
    Rule(
        "crontab",
        "u=",
        on={"r": destroys("all scheduled jobs"), "e": _schedules},
        unless="l",
        does=_crontab,
        needs=(Need.PRIVILEGES,),
        safe=["crontab -u bob -l"],
        risky=["crontab -r", "crontab jobs"],
    ),
    Rule("at batch atrm", does=_schedules, risky=["at noon"]),
    Rule("atq", needs=(Need.PRIVILEGES,), safe=["atq"]),
    Rule(
        "tmux",
        "LS=",
        sub={
            "ls list-sessions list-windows lsw list-panes lsp list-clients list-keys show-options "
            "show has-session info": Rule(
                raw=True,
                # `;` chains another command, and `#(...)` runs one.
                does=lambda call: (
                    starts(call) if re.search(r";|#\(|\0|\x04", "".join(call.arguments)) else None
                ),
            ),
            "kill-server kill-session kill-window kill-pane": signals,
            "set set-option setw source source-file bind": All(configures, starts),
            ". *": All(interactive, starts),
        },
        about="-V",
        needs=(Need.SOCKETS, Need.OWN_FILES),
        safe=["tmux ls"],
        risky=["tmux ls \\; kill-server", "tmux new -s a"],
    ),
    Rule("perf gdb lldb dtrace bpftrace", does=All(starts, writes_elsewhere), risky=["gdb a"]),
]
