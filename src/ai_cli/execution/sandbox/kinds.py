"""The sandboxes: only one folder is writable, and there is no network unless asked for."""

import os
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ai_cli.core.errors import AiError
from ai_cli.execution.preview.disk import USER
from ai_cli.execution.process import Wrapper
from ai_cli.execution.sandbox.bubblewrap import Unavailable, launcher, try_out
from ai_cli.system.places import is_within

DEFAULT_IMAGE = "docker.io/library/debian:stable-slim"
_PASSED_ON = ("TERM", "COLORTERM", "NO_COLOR", "LANG", "LC_", "TZ", "AI_CLI_", "ZDOTDIR")
_ADVICE = {
    "bwrap": "Install bubblewrap and allow user namespaces, or try --sandbox=podman.",
    "podman": "Check that this works: podman run --rm {image} true",
    "docker": "Check that this works: docker run --rm {image} true",
    "toolbox": "Install bubblewrap in the toolbox: toolbox run sudo dnf install bubblewrap",
}


class Wish(NamedTuple):
    # The writable folder, with no symbolic link in its path.
    folder: str
    # ai's own folder. A command that could write there could switch the sandbox off.
    settings: str
    shell: str
    environment: Mapping[str, str]
    has_network: bool = False
    image: str = ""


class Bubblewrap:
    def __init__(self, wish: Wish) -> None:
        self._wish = wish
        filter_file = os.path.join(wish.settings, "cache", "sandbox.bpf")
        self._start = launcher(filter_file, wish.environment, wish.has_network)
        self._outside: list[str] = []
        self._inside: list[str] = []
        if _env_resets_signals():
            # Ctrl+C is for the command to handle. It would end bubblewrap, and with it everything.
            self._outside = ["/usr/bin/env", "--ignore-signal=INT,QUIT"]
            self._inside = ["/usr/bin/env", "--default-signal=INT,QUIT"]

    def __call__(self, argv: list[str], folder: str, shared: Sequence[str] = ()) -> list[str]:
        wish = self._wish
        home = wish.environment.get("HOME", "")
        scratch = {"/tmp", os.path.realpath(wish.environment.get("TMPDIR") or "/tmp")}
        mounts = [("--tmpfs", place) for place in scratch if os.path.isdir(place)]
        # A private /tmp must not hide a home folder or a shell that lies in the real one.
        for needed in filter(os.path.exists, map(os.path.realpath, filter(None, (home, argv[0])))):
            if any(is_within(needed, place) and needed != place for place in scratch):
                mounts.append(("--ro-bind", needed))
        mounts += [("--bind", place) for place in (wish.folder, *map(os.path.realpath, shared))]
        mounts.append(("--ro-bind", wish.settings))
        words = []
        for option, place in sorted(mounts, key=lambda mount: len(mount[1])):
            words += [option, place] if option == "--tmpfs" else [option, place, place]
        start = [*self._outside, *self._start, *words, "--chdir", folder]
        return [*start, "--", *self._inside, *argv]


class Toolbox:
    """A toolbox shares the home folder and the network. Bubblewrap in it takes those away."""

    def __init__(self, wish: Wish) -> None:
        container = ["--container", wish.image] if wish.image else []
        self._start = [_program("toolbox", wish), "run", *container]
        self._inner = Bubblewrap(wish)

    def __call__(self, argv: list[str], folder: str, shared: Sequence[str] = ()) -> list[str]:
        return [*self._start, *self._inner(argv, folder, shared)]


class Container:
    def __init__(self, engine: str, wish: Wish) -> None:
        self._wish = wish
        self._program = _program(engine, wish)
        self._identity = _identity(engine, self._program, wish)

    def __call__(self, argv: list[str], folder: str, shared: Sequence[str] = ()) -> list[str]:
        wish = self._wish
        mounts = [_mount(place) for place in (wish.folder, *shared)]
        if is_within(wish.settings, wish.folder) and os.path.isdir(wish.settings):
            mounts.append(_mount(wish.settings) + ",readonly")
        names = {name for name in wish.environment if name.startswith(_PASSED_ON)}
        names.update(["ZDOTDIR"] * bool(shared))
        # Only the interactive shell shares a folder, and it always has a terminal.
        has_terminal = bool(shared) or (os.isatty(0) and os.isatty(1))
        return [
            *(self._program, "run", "--rm", "--interactive", *["--tty"] * has_terminal),
            *("--read-only", "--tmpfs", "/tmp:exec,mode=1777", "--cap-drop", "ALL"),
            *("--security-opt", "no-new-privileges", "--security-opt", "label=disable"),
            *["--network=none"] * (not wish.has_network),
            *self._identity,
            *mounts,
            *("--workdir", os.path.realpath(folder), "--env", "HOME=/tmp"),
            *(f"--env={name}" for name in sorted(names)),
            # The image has a shell of its own, wherever it keeps it.
            *("--entrypoint", os.path.basename(argv[0]), wish.image or DEFAULT_IMAGE, *argv[1:]),
        ]


def start(kind: str, wish: Wish) -> Wrapper:
    """Tries the sandbox out. `auto` is the first kind that works."""
    if wish.folder == os.sep:
        raise AiError(
            "The sandbox cannot protect anything when the current folder is /.",
            "Change to the folder that you want to work in.",
        )
    kinds = ("bwrap", "podman", "docker") if kind == "auto" else (kind,)
    causes = []
    for each in kinds:
        try:
            sandbox = _make(each, wish)
            # The first start of a container may have to fetch its image.
            try_out(sandbox([wish.shell, "-c", "exit 0"], wish.folder), wish.environment, 600)
        except Unavailable as error:
            causes.append(f"{each}: {str(error).removeprefix(each + ': ').rstrip('.')}")
        else:
            return sandbox
    raise AiError(
        f"The sandbox cannot start, so nothing was run ({'; '.join(causes)}).",
        _ADVICE[kinds[0]].format(image=wish.image or DEFAULT_IMAGE),
    )


def _make(kind: str, wish: Wish) -> Wrapper:
    if kind == "bwrap":
        return Bubblewrap(wish)
    return Toolbox(wish) if kind == "toolbox" else Container(kind, wish)


def _program(name: str, wish: Wish) -> str:
    if found := shutil.which(name, path=wish.environment.get("PATH")):
        return found
    raise Unavailable("it is not installed")


def _identity(engine: str, program: str, wish: Wish) -> list[str]:
    """Options under which new files belong to the user."""
    if USER == 0:
        return ["--cap-add", "DAC_OVERRIDE", "--cap-add", "FOWNER", "--cap-add", "CHOWN"]
    if engine == "podman":
        return ["--userns=keep-id"]
    query = [program, "info", "--format", "{{.SecurityOptions}}"]
    options = subprocess.run(query, env=wish.environment, capture_output=True).stdout
    # Rootless docker already maps its root to the user.
    return [] if b"rootless" in options else ["--user", f"{USER}:{os.getgid()}"]


def _mount(place: str) -> str:
    """The option is a line of CSV, in which a comma or a quote in the name must stay text."""
    fields = (f'"{key}={place.replace(chr(34), chr(34) * 2)}"' for key in ("source", "target"))
    return f"--mount=type=bind,{','.join(fields)}"


def _env_resets_signals() -> bool:
    try:
        try_out(["/usr/bin/env", "--default-signal=INT", "/bin/sh", "-c", ":"], {})
    except Unavailable:
        return False
    return True
