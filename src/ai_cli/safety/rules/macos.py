"""Programs that come with macOS."""

from ai_cli.core.effects import Kind
from ai_cli.safety.call import Call
from ai_cli.safety.rule import (
    REPORTS,
    All,
    Has,
    Rule,
    administers,
    changes,
    configures,
    destroys,
    edits,
    fetches,
    overwrites,
    reads,
    starts,
    wipes_disk,
    writes_under,
)


def _property_list(call: Call) -> None:
    output = call.value("-o")
    for path in call.operands:
        (reads if output else edits)(call, path)
    if output and output != "-":
        overwrites(call, output)


def _getters(call: Call) -> None:
    if (
        not call.arguments
        or not call.arguments[0].startswith(("-get", "-list", "-show"))
        or any(word.startswith("-") for word in call.arguments[1:])
    ):
        administers(call)


def _nvram(call: Call) -> None:
    if any("=" in word for word in call.operands):
        administers(call)


def _edit_pictures(call: Call) -> None:
    for path in call.operands:
        if "." in path:
            edits(call, path)
    writes_under(call)


_erases = Rule(raw=True, does=wipes_disk)

RULES = [
    Rule("sw_vers vm_stat system_profiler ioreg kextstat hostinfo pbpaste", safe=["sw_vers"]),
    Rule(
        "lipo",
        single_dash=True,
        unless="-info -archs -detailed_info",
        does=writes_under,
        safe=["lipo -info a"],
    ),
    Rule("memory_pressure", "Q", strict=True, safe=["memory_pressure"]),
    Rule(
        "defaults",
        "-currentHost -host=",
        single_dash=True,
        sub={"read read-type domains find help": REPORTS, "write delete rename import": configures},
        safe=["defaults read com.apple.dock"],
        risky=["defaults write a b -bool true"],
    ),
    Rule(
        "diskutil",
        sub={
            "list info information activity listFilesystems": REPORTS,
            "eraseDisk eraseVolume zeroDisk randomDisk secureErase reformat partitionDisk "
            "erasedisk erasevolume zerodisk": _erases,
            "apfs ap": Rule(
                sub={
                    "list listSnapshots listUsers": REPORTS,
                    "deleteContainer deleteVolume eraseVolume deleteVolumeGroup": _erases,
                    "*": administers,
                }
            ),
            "*": changes("disks or volumes"),
        },
        safe=["diskutil list"],
        risky=["diskutil eject disk2"],
        dangerous=["diskutil eraseDisk APFS Empty disk0"],
    ),
    Rule("asr", on={"--erase": wipes_disk}, does=administers, dangerous=["asr restore --erase"]),
    Rule(
        "launchctl",
        sub={"list print print-disabled blame version": REPORTS, "*": changes("services")},
        safe=["launchctl list"],
        risky=["launchctl unload a.plist"],
    ),
    Rule(
        "plutil",
        "-convert= -extract== -o= -r -s",
        single_dash=True,
        unless="-p -lint",
        does=_property_list,
        safe=["plutil -p a.plist", "plutil -convert json -o - a.plist"],
    ),
    Rule("pmset", unless="g", does=administers, safe=["pmset -g batt"], risky=["pmset sleepnow"]),
    Rule(
        "networksetup systemsetup",
        raw=True,
        does=_getters,
        safe=["networksetup -listallhardwareports"],
        risky=["networksetup -setdnsservers Wi-Fi 1.1.1.1"],
    ),
    Rule("scutil", unless="--get= --dns --proxy --nwi", does=administers, safe=["scutil --dns"]),
    Rule(
        "ipconfig",
        sub={"getifaddr getoption getpacket getsummary": REPORTS, "*": administers},
        safe=["ipconfig getifaddr en0"],
    ),
    Rule(
        "csrutil fdesetup",
        sub={"status": REPORTS, "*": administers},
        safe=["csrutil status"],
    ),
    Rule("spctl", "vt", unless="--status -a|--assess", does=administers, safe=["spctl --status"]),
    Rule(
        "codesign",
        "--deep --strict -v|--verbose?",
        unless="-d|--display --verify",
        does=writes_under,
        safe=["codesign -dv App.app"],
    ),
    Rule(
        "tmutil",
        sub={
            "status listbackups latestbackup listlocalsnapshots destinationinfo "
            "isexcluded": REPORTS,
            "delete deletelocalsnapshots thinlocalsnapshots": destroys("backups"),
            "*": administers,
        },
        safe=["tmutil listlocalsnapshots /"],
    ),
    Rule("xcode-select", unless="-p|--print-path -v", does=administers, safe=["xcode-select -p"]),
    Rule(
        "pkgutil",
        unless="--pkgs --files --pkg-info --file-info",
        does=administers,
        safe=["pkgutil --pkgs"],
    ),
    Rule(
        "softwareupdate mas",
        unless="--history",
        does=All(fetches, changes("installed software")),
        risky=["softwareupdate -ia"],
    ),
    Rule("nvram", "px", strict=True, does=_nvram, safe=["nvram -p"], risky=["nvram -c"]),
    Rule("mdutil", "av", unless="s", does=administers, safe=["mdutil -s /"]),
    Rule(
        "dscacheutil",
        "-a==",
        unless="-q=",
        single_dash=True,
        does=administers,
        risky=["dscacheutil -flushcache"],
    ),
    Rule(
        "dscl",
        single_dash=True,
        unless="-read -list -search",
        does=Has(Kind.CONFIGURE, "changes user accounts"),
        safe=["dscl . -list /Users"],
    ),
    Rule("log", sub={"show stream stats": REPORTS, "*": administers}, safe=["log show --last 1h"]),
    Rule("sips", unless="-g|--getProperty=", does=_edit_pictures, safe=["sips -g all a.png"]),
    Rule(
        "hdiutil",
        sub={"info imageinfo": REPORTS, "*": All(administers, writes_under)},
        safe=["hdiutil info"],
    ),
    Rule(
        "screencapture textutil dot_clean iconutil",
        does=writes_under,
        risky=["screencapture a.png"],
    ),
    Rule("qlmanage shortcuts installer", does=starts, risky=["qlmanage -p a"]),
    Rule(
        "xcrun",
        "--sdk=",
        stops=True,
        unless="--show-sdk-path --show-sdk-version -f|--find",
        does=starts,
        safe=["xcrun --show-sdk-path"],
    ),
    Rule("purge tccutil kextload kextunload sysadminctl", does=administers, risky=["purge"]),
]
