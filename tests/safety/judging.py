"""A made-up place in which the analyser's tests judge commands."""

import pkgutil
from importlib import import_module

from ai_cli.core.verdict import Facts
from ai_cli.safety import rules
from ai_cli.safety.assess import assess

HOME = "/home/dana"
FOLDER = "/home/dana/project"
FACTS = Facts("bash", FOLDER, HOME, {"USER": "dana", "PATH": "/usr/bin"}, "linux")


def judge(command, **facts):
    verdict = assess(command, FACTS._replace(**facts))
    assert not any("internal error" in reason for reason in verdict.reasons), command
    return verdict


def rules_by_module():
    modules = (module.name for module in pkgutil.iter_modules(rules.__path__))
    return {
        name: getattr(import_module(f"{rules.__name__}.{name}"), "RULES", []) for name in modules
    }


def examples():
    """Every rule's examples, as (risk, command)."""
    return [
        (risk, command)
        for found in rules_by_module().values()
        for rule in found
        for risk in ("safe", "risky", "dangerous")
        for command in getattr(rule, risk)
    ]
