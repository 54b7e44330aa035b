"""A request only to look must not change anything. Only plain English requests are judged."""

import posixpath
import re
from collections.abc import Iterator

from ai_cli.agent.verification.step import Step
from ai_cli.core.effects import Action, Effect, Kind, Named, Unknown
from ai_cli.core.verdict import Risk
from ai_cli.safety.values import listed

_POLITE = listed("please can could would you just me")
_LOOKS = listed(
    "list show display print count find search locate view see tell compare check what whats "
    "which where who when is are does did"
)
_LOOKING_HOWS = listed("many much big large long old")
# A second clause, a wish for instructions, a place for the output, or a change by name.
_OPENINGS = listed(
    "and then but also plus so after afterwards before while if how way command out off into "
    "should need want do does can to them always permanently default finder dock"
)
_CHANGES = listed(
    "add append apply archive backup cancel change chmod chown clean clear close commit compress "
    "convert copy create cut delete destroy discard download drop dump edit erase export extract "
    "fix format generate install kill log make merge move output overwrite prune pull purge push "
    "put record redirect remove rename repair replace reset restart restore revert rid rm run save "
    "set stash stop store strip switch sync tee terminate trim truncate undo unzip update wipe "
    "write zip"
)
# These are as often the thing looked at, as in "show the last commit".
_ALSO_NOUNS = listed("archive backup change commit log merge output stash zip")
_GRAVE = (Kind.DISCARD, Kind.DESTROY, Kind.WRECK, Kind.SIGNAL, Kind.REMOVE, Kind.REPOSITORY)
_LOSES = (Action.DELETE, Action.SHRED, Action.MOVE, Action.MODE, Action.OWNER)
_SCRATCH = ("/tmp/", "/var/tmp/", "/dev/")


def unasked_changes(step: Step) -> Iterator[str]:
    if step.verdict.risk is Risk.SAFE or not only_looks(step.request):
        return
    for effect in step.verdict.effects:
        if _changes(effect, step):
            yield f"the request is only to look, but this {effect.reason}"
            return


def only_looks(request: str) -> bool:
    if re.search(r"[\n;>|&]|[,.?!:] +\S", request.strip()):
        return False
    words = request.lower().replace("'", "").rstrip(".?! \n").split()
    while words and words[0] in _POLITE:
        del words[0]
    if len(words) < 2 or words[:2] == ["check", "in"]:
        return False
    if words[0] not in _LOOKS and not (words[0] == "how" and words[1] in _LOOKING_HOWS):
        return False
    return not any(word in _OPENINGS or _names_a_change(word) for word in words[1:])


def _names_a_change(word: str) -> bool:
    stem = word.removesuffix("ing")
    forms = (word, stem, stem + "e", stem[:-1]) if stem != word else (word,)
    return word not in _ALSO_NOUNS and any(form in _CHANGES for form in forms)


def _changes(effect: Effect, step: Step) -> bool:
    commands = step.verdict.commands
    if effect.command is not None and commands[effect.command].subcommand[:1] in (
        ("fetch",),
        ("remote",),
    ):
        return False  # Looking at a remote begins with fetching from it.
    if not effect.file or effect.file.action is Action.READ:
        return effect.kind in _GRAVE
    target = effect.file.target
    if isinstance(target, Unknown):
        return effect.file.action in _LOSES and "mktemp" not in step.text
    if not isinstance(target, Named):
        return True
    if effect.file.action in _LOSES:
        # Clearing away its own scratch file is no second change.
        return not any(
            other.file and other.file.action is Action.OVERWRITE and other.file.target == target
            for other in step.verdict.effects
        )
    # "List them in names.txt" says where the output goes.
    named = effect.command is None and posixpath.basename(target.path) in step.request
    return not (target.path.startswith(_SCRATCH) or (named and " in " in step.request))
