"""`ai doctor` and `ai set-model`."""

import json

import pytest

from tests.support.model_server import as_json, error


def findings(user, **env):
    result = user.run("--json", "doctor", **env)
    return result.returncode, {found["subject"]: found for found in json.loads(result.stdout)}


def test_a_healthy_set_up(user, server):
    status, found = findings(user)
    assert status == 0
    assert {"settings", "provider", "model", "shell"} <= found.keys()
    assert [request.method for request in server.requests] == ["GET"]


@pytest.mark.parametrize(
    ("date", "level", "words"),
    [("2001-01-01", "problem", "was retired"), ("2999-01-01", "warning", "will be retired")],
)
def test_a_retiring_model(user, server, date, level, words):
    server.routes["/models"] = as_json({"data": [{"id": "gpt-6-luna", "shutdown_date": date}]})
    model = findings(user)[1]["model"]
    assert (model["level"], model["advice"]) == (level, "Pick another with: ai set-model")
    assert f"{words} on {date}" in model["detail"]


def test_a_known_retirement_needs_no_word_from_the_provider(user):
    assert "2027-01-14" in findings(user, AI_CLI_MODEL="gpt-4o-mini")[1]["model"]["detail"]


def test_walks_the_user_to_a_working_key(user, server):
    listing = server.routes["/models"]
    server.routes["/models"] = lambda request: (
        listing if request.headers.get("authorization") == "Bearer right-key" else error(401, "no")
    )
    assert findings(user, OPENAI_API_KEY="")[0] == 125
    terminal = user.spawn("doctor", OPENAI_API_KEY="").see("Enter an API key now?")
    terminal.send("y")
    terminal.see("API key:").send("right-key\r")
    terminal.see("accepts the key")
    assert "right-key" not in terminal.raw
    assert findings(user, OPENAI_API_KEY="")[0] == 0


def test_set_model_picks_from_the_providers_list(user):
    terminal = user.spawn("set-model").see("gpt-6-luna  (current)").see("number or name")
    terminal.send("2\r")
    assert terminal.finish() == 0
    assert user.run("config", "get", "model").stdout == "other\n"
    assert user.run("set-model").returncode == 130
