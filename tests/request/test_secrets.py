"""Secrets travel as placeholders and are put back locally."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ai_cli.system.redaction import Redactor
from tests.support.model_server import commands, error
from tests.support.user import KEY

# Put together here, so that no scanner takes this file for a leak.
TOKEN = "ghp" + "_" + "Ab1" * 12
PEM_BODY = ("MIIEvQ" + "x" * 58 + "\n") * 3


def using_the_secret(template):
    def reply(request):
        placeholder = re.findall(r"__SECRET_\w{6}__", request.body["messages"][-1]["content"])[-1]
        return commands(template.replace("SECRET", placeholder))

    return reply


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("key sk-" + "ant-api03-" + "Z9y8" * 8, "Z9y8"),
        (f"clone with {TOKEN}", "Ab1"),
        ("id AKIA" + "IOSFODNN7EXAMPLE", "IOSFO"),
        ("postgres://app:s3cr@t@db/shop", "s3cr"),
        ("Authorization: Bearer abc123def456ghi", "abc123"),
        ("curl -u dana:opensesame host", "opensesame"),
        ("DB_PASSWORD=hunter22", "hunter22"),
        ('{"api_key": "plain words here"}', "plain words"),
        ("password: hunter22", "hunter22"),
        ("log in with password hunter22", "hunter22"),
        ("aws_secret_access_key = wJalrXUtnFEMI/K7MDENG", "wJalr"),
        ("mysql -u root -pOpenSesame shop", "OpenSesame"),
        ("eyJhbGciOiJIUzI1.eyJzdWIiOiIxMjM0.SflKxwRJSMeKKF2QT4", "SflKx"),
        (f"-----BEGIN PRIVATE KEY-----\n{PEM_BODY}-----END PRIVATE KEY-----", "MIIE"),
        (f"-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4\n{PEM_BODY}", "MIIE"),
        (f"{PEM_BODY}-----END OPENSSH PRIVATE KEY-----", "MIIE"),
    ],
)
def test_known_shapes(text, secret):
    redactor = Redactor()
    hidden = redactor.hide(text)
    assert secret not in hidden
    assert redactor.hide(hidden) == hidden
    assert redactor.restore(hidden) == text


@pytest.mark.parametrize(
    "text",
    [
        "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "task-runner-with-a-very-long-name",
        "reset the password for dana",
        "sort --key=2,2n and KEY=$API_KEY TOKEN=${T} PASSWORD=<yours>",
        "https://example.com:8080/a@b",
        "unexpected token: identifier",
        "grep -r 'password=' . && mkdir -p src",
        "PWD=/home/dana OLDPWD=/tmp",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert Redactor().hide(text) == text


@given(st.lists(st.sampled_from([TOKEN, "password=", "://a:", "@", "'", '"', " ", "\n", "value1"])))
def test_hiding_loses_nothing(pieces):
    redactor, text = Redactor(["value1"]), "".join(pieces)
    hidden = redactor.hide(text)
    assert TOKEN not in hidden
    assert "value1" not in hidden
    assert redactor.restore(hidden) == text


def test_a_secret_is_put_back_and_always_asks(user, server):
    server.reply(using_the_secret("echo SECRET > saved"))
    assert user.run("--yes", "save", TOKEN).returncode == 130
    assert not (user.folder / "saved").exists()

    terminal = user.spawn("--yes", "save", TOKEN).see("secret is put back").answer("y")
    assert terminal.finish() == 0
    assert (user.folder / "saved").read_text() == TOKEN + "\n"
    assert TOKEN not in terminal.raw
    assert not any(TOKEN.encode() in request.raw for request in server.requests)
    stored = [path for path in user.settings_file.parent.rglob("*") if path.is_file()]
    assert not any(TOKEN.encode() in path.read_bytes() for path in stored)


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_a_secret_stays_text_in_any_quotes(user, server, shell):
    secret = """a'b"c $(touch x) `touch y`;\\ *!"""
    server.reply(using_the_secret("""printf '%s\\n' SECRET 'SECRET' "SECRET" > saved"""))
    terminal = user.spawn("save", secret, SHELL=shell, DB_PASSWORD=secret).answer("y")
    assert terminal.finish() == 0
    assert (user.folder / "saved").read_text() == f"{secret}\n" * 3
    assert [path.name for path in user.folder.iterdir()] == ["saved"]


def test_a_made_up_placeholder_never_runs(user, server):
    server.reply(commands("echo __SECRET_ABC123__ > saved"))
    assert user.run("--yes", "save").returncode == 125
    assert not list(user.folder.iterdir())


def test_an_error_that_repeats_the_key_is_masked(user, server):
    server.reply(error(403, f"{KEY} is blocked"))
    result = user.run("go")
    assert "is blocked" in result.stderr
    assert KEY not in result.stderr
