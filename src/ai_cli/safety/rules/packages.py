"""The system's package managers."""

import re

from ai_cli.core.effects import Kind
from ai_cli.core.verdict import Need
from ai_cli.safety import values
from ai_cli.safety.call import Call
from ai_cli.safety.rule import (
    LISTS,
    REPORTS,
    All,
    Has,
    Rule,
    administers,
    changes,
    fetches,
    removes,
    starts,
    writes_under,
)

installs = Has(Kind.SYSTEM, "installs or upgrades packages")
uninstalls = removes("packages")
clears_cache = removes("cached packages")
_refreshes = All(fetches, changes("the package lists"))
_ESSENTIAL = (
    r"libc6|glibc|libc-bin|systemd|coreutils|bash|dpkg|apt|rpm|dnf|pacman|base|base-files|init"
    r"|util-linux|busybox|musl|linux-image-?\*|\*"
)


def _remove(call: Call, value: str = "") -> None:
    uninstalls(call)
    if any(re.fullmatch(_ESSENTIAL, values.written(name)) for name in call.operands):
        call.add(Kind.WRECK, "removes a package that the system needs")


def _apt_installs(call: Call) -> None:
    if not call.has("-s"):
        installs(call)


def _apt_removes(call: Call) -> None:
    if not call.has("-s"):
        _remove(call)


def _pacman(call: Call) -> None:
    if call.has("-R"):
        _remove(call)
    elif not call.has("-Q") and not (
        call.has("-S -F") and call.has("-s -i -l") and not call.has("-y -u -c")
    ):
        installs(call)


def _rpm_query(call: Call, value: str) -> None:
    if "%(" in value or "lua" in value:
        starts(call)


RULES = [
    Rule(
        "apt apt-get aptitude apt-cache apt-mark",
        "-y|--yes -q|--quiet -t= -f|--fix-broken --no-install-recommends --installed --upgradable "
        "-s|--simulate|--dry-run --purge --reinstall --only-upgrade -a|--all-versions",
        on={"-o|--option= -c|--config-file=": starts},
        shares_options=True,
        sub={
            "list search show showpkg policy depends rdepends madison pkgnames stats showhold "
            "showmanual showauto why": REPORTS,
            "install reinstall upgrade full-upgrade dist-upgrade build-dep": _apt_installs,
            "remove purge autoremove autopurge": _apt_removes,
            "update": _refreshes,
            "clean autoclean": clears_cache,
            "download source": All(fetches, writes_under),
            "hold unhold auto manual": administers,
            "changelog": fetches,
        },
        safe=["apt-cache policy git", "apt-get -s upgrade", "apt list --upgradable"],
        risky=["apt install -y git", "apt purge nginx"],
        dangerous=["apt-get remove --purge libc6"],
    ),
    Rule(
        "dpkg",
        "--no-pager",
        on={"-r|--remove -P|--purge": _remove},
        unless="-l|--list -L|--listfiles -s|--status -S|--search -p|--print-avail -c|--contents "
        "-I|--info -V|--verify -C|--audit --get-selections --print-architecture --compare-versions "
        "--print-foreign-architectures",
        does=installs,
        safe=["dpkg -S /bin/ls"],
        risky=["dpkg -i a.deb"],
    ),
    Rule("dpkg-query", safe=["dpkg-query -W -f='${Package}\\n'"]),
    Rule(
        "rpm",
        "ailfpcdRv --last --all --info --list --file --requires --provides --whatprovides "
        "--whatrequires --changelog --scripts",
        on={"-e|--erase": _remove, "--qf|--queryformat=": _rpm_query},
        unless="-q|--query",
        does=installs,
        needs=(Need.OWN_FILES,),
        safe=["rpm -qi bash"],
        risky=["rpm -ivh a.rpm"],
    ),
    Rule(
        "dnf yum zypper microdnf",
        "-y|--assumeyes -q|--quiet -C|--cacheonly",
        shares_options=True,
        sub={
            "list": Rule(unless="--installed", sub={"installed": REPORTS, ". *": _refreshes}),
            "history": Rule(sub={". list info": REPORTS, "*": installs}),
            "repolist repos lr": REPORTS,
            "search se info provides check-update makecache refresh repoquery": _refreshes,
            "install in reinstall update up upgrade downgrade groupinstall": installs,
            "remove rm erase autoremove": _remove,
            "clean": clears_cache,
        },
        needs=(Need.OWN_FILES,),
        safe=["dnf list installed"],
        risky=["yum install git"],
    ),
    Rule(
        "pacman yay paru",
        "-Q|--query -S|--sync -R|--remove -F|--files -s|--search -i|--info -l|--list -y|--refresh "
        "-u|--sysupgrade -c|--clean deqtmnok --noconfirm --needed",
        strict=True,
        does=_pacman,
        safe=["pacman -Qdt", "pacman -Ss git"],
        risky=["pacman -Syu", "pacman -Rs git"],
        dangerous=["pacman -Rdd glibc"],
    ),
    Rule(
        "apk",
        sub={
            "info list search version policy": Rule(on={"-U|--update-cache": fetches}),
            "add upgrade fix": installs,
            "del": _remove,
            "update": _refreshes,
        },
        safe=["apk info"],
    ),
    Rule(
        "brew",
        sub={
            "list ls leaves deps uses config doctor missing info outdated desc": LISTS,
            "search": fetches,
            "install reinstall upgrade link unlink pin unpin bundle": installs,
            "uninstall remove rm autoremove untap": uninstalls,
            "update": _refreshes,
            "tap": Rule(sub={".": REPORTS, "*": _refreshes}),
            "cleanup": Rule(unless="-n|--dry-run", does=clears_cache),
            "services": Rule(sub={". list info": REPORTS, "*": changes("services")}),
        },
        unless="--prefix --cellar --cache --repository",
        about="--version --help -v",
        needs=(Need.OWN_FILES,),
        safe=["brew list --versions", "brew --prefix openssl", "brew services list"],
        risky=["brew install jq"],
    ),
    Rule(
        "snap flatpak port",
        sub={
            "list installed version services connections changes remotes history": REPORTS,
            "find search info": fetches,
            "install refresh update upgrade": installs,
            "remove uninstall": uninstalls,
            "run": starts,
        },
        needs=(Need.SOCKETS,),
        safe=["snap list"],
        risky=["flatpak uninstall a"],
    ),
    Rule(
        "add-apt-repository apt-key nix-env nix-collect-garbage",
        does=administers,
        risky=["apt-key add a"],
    ),
    Rule(
        "dpkg-deb",
        unless="-c|--contents -I|--info -f|--field",
        does=writes_under,
        safe=["dpkg-deb -c a.deb"],
    ),
    Rule(
        "apt-file",
        sub={"search find list show": REPORTS, "update": _refreshes},
        safe=["apt-file search a"],
    ),
]
