"""Facts about the machine, its settings and its users."""

from ai_cli.core.effects import Kind
from ai_cli.core.verdict import Need
from ai_cli.safety import values
from ai_cli.safety.call import Call
from ai_cli.safety.rule import (
    REPORTS,
    Has,
    Prints,
    Rule,
    administers,
    changes,
    configures,
    destroys,
    fetches,
    interactive,
    overwrites,
    reads,
    reveals,
    starts,
    with_operands,
)

_sets_clock = Has(Kind.CONFIGURE, "sets the clock")
_accounts = Has(Kind.CONFIGURE, "changes user accounts")
_wipes_home = Has(Kind.WRECK, "deletes a user's home folder")


def _date(call: Call) -> None:
    # A bare operand is the time to set; BSD's `-j` says not to set it.
    if not call.has("-j") and not all(word.startswith("+") for word in call.operands):
        _sets_clock(call)
    if any(word.startswith("+-") or " -" in word for word in call.operands):
        call.output = values.Clue()


def _sysctl(call: Call, operand: str) -> None:
    if "=" in operand or not values.is_known(operand):
        call.add(Kind.CONFIGURE, "changes kernel settings")


def _getent(call: Call) -> None:
    database = call.operands[0] if call.operands else ""
    if "shadow" in database or not values.is_literal(database):
        reveals(call)
    elif "hosts" in database and call.operands[1:]:
        fetches(call)


RULES = [
    Rule(
        "whoami id groups logname users uname arch tty getconf locale hostid",
        prints=Prints.NAMES,
        safe=["find . -user $(whoami)", "uname -a"],
    ),
    Rule(
        "who last lastb uptime free vmstat iostat mpstat lscpu lsmem lsblk lspci lsusb "
        "lsmod lsscsi "
        "lsipc lslogins lsb_release modinfo findmnt ipcs getenforce sestatus acpi pinky zdump "
        "clear tput infocmp dircolors fc-list fc-match glxinfo xdpyinfo "
        "numastat",
        needs=(Need.INTERFACES,),
        safe=["lsblk -f", "last -n 5"],
    ),
    Rule(
        "lastlog", on={"-C|--clear -S|--set": _accounts}, needs=(Need.INTERFACES,), safe=["lastlog"]
    ),
    Rule("sensors", on={"-s|--set": administers}, safe=["sensors"]),
    Rule("sar", "fse=", on={"o=": overwrites}, safe=["sar -u 1 3"]),
    Rule("lshw dmidecode", "-short", on={"--dump-bin= -dump=": overwrites}, safe=["lshw -short"]),
    Rule("upower", needs=(Need.SOCKETS,), safe=["upower -e"]),
    Rule(
        "nvidia-smi",
        "-L|--list-gpus -q|--query -d|--display= -i|--id= -l|--loop= --query-gpu= --format= "
        "--query-compute-apps=",
        single_dash=True,
        strict=True,
        does=with_operands(administers),
        needs=(Need.PROCESSES, Need.SCRATCH),
        safe=["nvidia-smi -L"],
        risky=["nvidia-smi -pl 100"],
    ),
    Rule(
        "date gdate",
        "-d|--date= -r|--reference= -I|--iso-8601? --rfc-3339= vz= jRu",
        on={"-s|--set=": _sets_clock, "-f|--file=": reads},
        does=_date,
        prints=Prints.NAMES,
        safe=["date -v-1d +%F", "date -j -f %s 1 +%F", "date -Iseconds", 'date -d "$x" +%s'],
        risky=["date 01021530", "date --se=now"],
    ),
    Rule(
        "hostname domainname dnsdomainname",
        on={"-F|--file= -b|--boot": administers},
        does=with_operands(administers),
        prints=Prints.NAMES,
        needs=(Need.INTERFACES, Need.SOCKETS),
        safe=["hostname -I"],
    ),
    Rule(
        "sysctl",
        "r=",
        on={"-w|--write -p|-f|--load? --system": administers},
        operands=_sysctl,
        safe=["sysctl -n hw.ncpu", "sysctl -a"],
        risky=["sysctl vm.swappiness=1", "sysctl -p"],
    ),
    Rule(
        "dmesg",
        "-l|--level= -f|--facility= --color? --since=",
        on={
            "-C|--clear -c|--read-clear": destroys("the kernel's log"),
            "-n|--console-level= -D|--console-off -E|--console-on": administers,
        },
        safe=["dmesg -T --level=err"],
    ),
    Rule(
        "getent",
        does=_getent,
        needs=(Need.SOCKETS,),
        safe=["getent passwd"],
        risky=["getent shadow"],
    ),
    Rule("finger", does=with_operands(fetches), safe=["finger"]),
    Rule(
        "stty",
        unless="-a|--all -g",
        sub={". size speed": REPORTS, "*": configures},
        safe=["stty size"],
    ),
    Rule("ldconfig", unless="-p|--print-cache", does=administers, safe=["ldconfig -p"]),
    Rule("hwclock", unless="-r|--show", does=_sets_clock, risky=["hwclock -w"]),
    Rule(
        "chage", unless="-l|--list", does=_accounts, needs=(Need.PRIVILEGES,), safe=["chage -l a"]
    ),
    Rule(
        "update-alternatives alternatives",
        unless="--list --display --query --get-selections",
        does=administers,
        safe=["update-alternatives --list java"],
    ),
    Rule(
        "useradd adduser usermod groupadd addgroup groupmod groupdel gpasswd passwd chpasswd chsh "
        "chfn visudo vipw",
        does=_accounts,
        risky=["usermod -aG docker dana"],
    ),
    Rule(
        "userdel deluser",
        on={"-r|--remove --remove-home --remove-all-files": _wipes_home},
        does=_accounts,
        risky=["userdel bob"],
        dangerous=["userdel -rf bob"],
    ),
    Rule(
        "modprobe rmmod insmod setenforce update-grub grub-install update-initramfs mkinitcpio "
        "locale-gen dpkg-reconfigure update-ca-certificates updatedb mandb catman fc-cache "
        "logrotate "
        "ipcrm ntpdate efibootmgr sync",
        does=administers,
        risky=["modprobe kvm"],
    ),
    Rule(
        "gsettings",
        sub={
            "get list-schemas list-keys list-recursively describe range": REPORTS,
            "*": configures,
        },
        needs=(Need.SOCKETS,),
        safe=["gsettings get a b"],
    ),
    Rule(
        "xrandr", "-q|--query --listmonitors", strict=True, needs=(Need.SOCKETS,), safe=["xrandr"]
    ),
    Rule("xdg-open open gio code subl idea", does=starts, risky=["xdg-open a.pdf"]),
    Rule(
        "vi vim nvim nano emacs ed ex view vimdiff hx micro pico", does=interactive, risky=["vim a"]
    ),
    Rule(
        "xclip xsel wl-copy pbcopy clip.exe", does=changes("the clipboard"), risky=["ls | pbcopy"]
    ),
    Rule(
        "notify-send logger wall write say espeak afplay paplay lp lpr cancel lprm",
        does=Has(Kind.SYSTEM, "sends something to a screen, speaker, printer or log"),
        risky=["notify-send done"],
    ),
    Rule("lpstat lpq", on={"h=": fetches}, needs=(Need.SOCKETS,), safe=["lpstat -p"]),
    Rule("quota repquota lsinitramfs biosdecode lsdev vainfo", safe=["quota -s"]),
    Rule(
        "rfkill chronyc pactl amixer bluetoothctl powerprofilesctl xdg-mime xdg-settings",
        sub={
            "list info show devices query get sget tracking sources get-default-sink "
            "get-sink-volume": REPORTS,
            "*": configures,
        },
        needs=(Need.SOCKETS, Need.INTERFACES, Need.OWN_FILES),
        safe=["rfkill list"],
        risky=["pactl set-sink-volume 0 50%"],
    ),
]
