import json
from collections import Counter
from pathlib import Path

import pytest

from ai_cli.safety.rules.index import MODULES
from tests.safety.judging import examples, judge, rules_by_module

LABELLED = Path(__file__).parent / "data/commands.jsonl"


def misjudged(cases):
    verdicts = [(risk, judge(command)) for risk, command in cases]
    return [(v.command, risk, v.risk, v.reasons) for risk, v in verdicts if v.risk != risk]


def test_every_example_beside_a_rule():
    assert misjudged(examples()) == []


def test_every_labelled_command():
    rows = [json.loads(line) for line in LABELLED.read_text().splitlines()]
    assert misjudged((row["risk"], row["command"]) for row in rows) == []


@pytest.mark.parametrize(("module", "rules"), rules_by_module().items())
def test_every_rule_has_an_example_and_is_in_the_index(module, rules):
    assert [rule.names for rule in rules if not (rule.safe or rule.risky or rule.dangerous)] == []
    names = sorted(name for rule in rules for name in rule.names.split())
    assert MODULES.get(module, "").split() == names, "run script/index-rules"


def test_no_program_has_two_rules():
    counts = Counter(" ".join(MODULES.values()).split())
    assert [name for name, count in counts.items() if count > 1] == []
