"""The settings file, and `ai config`."""

import json
import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest

STORED_KEY = "stored-key-0123456789-abcd"
# As the Go tool AI CLI writes it, with a user's additions.
EXISTING = f"""\
# My settings
debug = "none"
future_key = 5

[provider]
  default = "openrouter"
  model = "vendor/model"  # the cheap one
  [provider.openai]
    api_key = ""
    base_url = "https://api.openai.com/v1"
  [provider.openrouter]
    api_key = "{STORED_KEY}"
    base_url = "https://openrouter.ai/api/v1"

[safety]
  always_confirm = false
  min_certainty = 70
  allowlist_prefixes = ["git", "ls"]
"""


def get(user, name, **env):
    return user.run("config", "get", name, **env).stdout.strip()


@pytest.mark.parametrize(
    "saved",
    [
        EXISTING,
        "\ufeff" + EXISTING.replace("\n", "\r\n"),
        EXISTING.replace("[safety]", "[Safety]")
        .replace("min_cert", "MIN_CERT")
        .replace('"openrouter"', '"OpenRouter"'),
    ],
    ids=["clean", "bom-crlf", "letter-case"],
)
def test_an_existing_file_loads_and_survives_a_change(user, saved):
    user.configure(saved)
    shown = json.loads(user.run("--json", "config", "show").stdout)
    assert (shown["provider.default"], shown["provider.model"]) == ("openrouter", "vendor/model")
    assert (shown["safety.always_confirm"], shown["safety.min_certainty"]) == (False, 70)

    assert user.run("config", "set", "min_certainty", "95").returncode == 0
    expected = saved.removeprefix("\ufeff").replace("= 70", "= 95")
    assert user.settings_file.read_bytes() == expected.encode()


@pytest.mark.parametrize(
    ("name", "value", "place", "stored"),
    [
        ("model", 'a "b"\n[c]', "provider.model", 'a "b"\n[c]'),
        ("provider", "Claude", "provider.default", "claude"),
        ("openrouter_url", "http://x/v1", "provider.openrouter.base_url", "http://x/v1"),
        ("llm_key", "abc", "provider.openai.api_key", "abc"),
        ("always_confirm", "no", "safety.always_confirm", False),
        ("allowlist_prefixes", "git push, ls", "safety.allowlist_prefixes", ["git push", "ls"]),
        ("deny_patterns", "[a-z]{1,2}", "safety.deny_patterns", ["[a-z]{1,2}"]),
        ("deny_patterns", "['a', 'b']", "safety.deny_patterns", ["a", "b"]),
        ("profiles.work.model", "m", "profiles.work.model", "m"),
    ],
)
def test_set(user, name, value, place, stored):
    assert user.run("config", "set", name, value).returncode == 0
    found = tomllib.loads(user.settings_file.read_text())
    for part in place.split("."):
        found = found[part]
    assert found == stored
    assert user.settings_file.stat().st_mode & 0o777 == 0o600
    assert user.settings_file.parent.stat().st_mode & 0o777 == 0o700


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["modle", "x"], "Did you mean 'model'?"),
        (["min_certainty", "200"], "from 0 to 100"),
        (["provider", "gpt"], "one of openai"),
        (["deny_patterns", "("], "regular expressions"),
        (["model"], "No value"),
    ],
)
def test_a_wrong_setting_is_misuse(user, server, words, advice):
    result = user.run("config", "set", *words)
    assert (result.returncode, server.requests, user.settings_file.exists()) == (2, [], False)
    assert advice in result.stderr


@pytest.mark.parametrize(
    "broken",
    [
        b"# fine\n[provider]\nmodel = unquoted\n",
        b'# fine\n[provider]\nmodel = "open',
        b"# fine\n[provider]\nmodel = '\xe9'\n",
    ],
)
def test_a_broken_file_gets_its_line_number_and_is_never_overwritten(user, broken):
    user.configure(broken)
    for words in (["go"], ["config", "set", "model", "m"], ["doctor"]):
        result = user.run(*words)
        assert result.returncode == 125
        assert "line 3" in result.stdout + result.stderr
    assert user.settings_file.read_bytes() == broken
    assert user.run("--help").returncode == 0


def test_a_wrong_style_is_not_stored(user):
    assert "unknown word 'purple'" in user.run("config", "set", "theme.error", "purple").stderr
    assert not user.settings_file.exists()


def test_a_wrong_value_is_named_and_can_be_set_right(user):
    user.configure("[safety]\n\nmin_certainty = 'most'\n")
    assert "line 3: safety.min_certainty must be" in user.run("--run", "ls").stderr
    assert user.run("config", "set", "min_certainty", "90").returncode == 0
    assert get(user, "min_certainty") == "90"


def test_keys_are_masked_everywhere(user):
    printed = [user.run("config", "set", "openai_key", input=STORED_KEY + "\n")]
    for line in ("config show", "config get openai_key", "config get llm_key", "status", "doctor"):
        printed.append(user.run(*line.split(), OPENAI_API_KEY=""))
    assert STORED_KEY in user.settings_file.read_text()
    assert printed[2].stdout == "****abcd\n"
    assert not any(STORED_KEY[:12] in result.stdout + result.stderr for result in printed)


def test_each_back_end_keeps_its_own_model(user):
    user.configure(EXISTING)
    user.run("config", "set", "provider", "openai")
    assert get(user, "model") == "gpt-6-luna"
    user.run("config", "set", "model", "other")
    user.run("config", "set", "provider", "openrouter")
    assert get(user, "model") == "vendor/model"
    assert get(user, "model", AI_CLI_BACKEND="openai") == "other"


def test_the_default_is_a_provider_with_a_key_else_the_embedded_model(user):
    bare = {"OPENAI_API_KEY": "", "OPENAI_BASE_URL": ""}
    assert get(user, "provider", **bare) == "local"
    assert get(user, "provider", **bare, OPENROUTER_API_KEY="k") == "openrouter"


def test_parallel_changes_are_all_kept(user):
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda n: user.run("config", "set", f"profiles.p{n}.model", "m"), range(5)))
    assert len(tomllib.loads(user.settings_file.read_text())["profiles"]) == 5


def test_a_linked_file_stays_linked_and_the_folder_can_move(user):
    real, folder = user.home / "dotfiles.toml", user.home / "elsewhere"
    real.touch()
    folder.mkdir()
    (folder / "config.toml").symlink_to(real)
    user.run("config", "set", "model", "m", AI_CLI_HOME=str(folder))
    assert 'model = "m"' in real.read_text()
