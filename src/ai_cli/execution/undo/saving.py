"""Puts files into a record."""

import os
import shutil
import sys
from collections.abc import Iterable
from contextlib import suppress

from ai_cli.execution.preview.disk import State, read_state
from ai_cli.execution.preview.plan import Keep
from ai_cli.execution.undo.allotment import Item
from ai_cli.execution.undo.record import Record


def save(record: Record, items: Iterable[Item]) -> dict[tuple[int, int], str]:
    """Returns why each file that could not be saved was not."""
    failures = {}
    for path, state, keep, is_bystander in items:
        try:
            # A file that has other names anyway can get its place among them back.
            wants_link = keep is Keep.LINK or (state.links > 1 and not is_bystander)
            is_linked = wants_link and _link(path, record.link_of(state))
            if keep is Keep.COPY or not is_linked:
                copy(path, record.copy_of(state))
        except OSError as error:
            failures[state.identity] = error.strerror or str(error)
    return failures


def copy(source: str, target: str) -> None:
    """With its times and extended attributes. `target` appears only once it is whole."""
    draft = f"{target}.part"
    try:
        shutil.copyfile(source, draft)
        with suppress(OSError):
            _copy_extended_attributes(source, draft)
        found = os.stat(source)
        os.utime(draft, ns=(found.st_atime_ns, found.st_mtime_ns))
        os.chmod(draft, 0o600)
        os.replace(draft, target)
    except BaseException:
        with suppress(OSError):
            os.unlink(draft)
        raise


def saved_file(record: Record, state: State) -> str | None:
    """The best that the record has of a file's old bytes."""
    link, duplicate = record.link_of(state), record.copy_of(state)
    try:
        if read_state(link).content == state.content:
            return link
    except OSError:
        link = ""
    return duplicate if os.path.exists(duplicate) else link or None


def _link(path: str, link: str) -> bool:
    try:
        os.link(path, link)
    except OSError:
        return False
    return True


def _copy_extended_attributes(source: str, target: str) -> None:
    if sys.platform == "linux":
        for name in os.listxattr(source):
            os.setxattr(target, name, os.getxattr(source, name))
