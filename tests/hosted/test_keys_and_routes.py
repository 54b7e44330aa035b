"""Where a key goes, and how the server is reached."""

import base64
import ssl

import pytest
import trustme

from tests.support.model_server import ModelServer, Raw, commands
from tests.support.user import KEY


@pytest.fixture
def other():
    with ModelServer() as server:
        yield server


def test_another_endpoint_never_gets_the_providers_key(user, server, other):
    user.run("--endpoint", other.url, "--print", "go")
    user.run("--endpoint", other.url, "--print", "go", AI_CLI_API_KEY="its-own-key")
    user.run("--endpoint", server.url + "/", "--print", "go")
    sent = [request.headers.get("authorization") for request in other.requests + server.requests]
    assert sent == [None, "Bearer its-own-key", f"Bearer {KEY}"]


def test_azures_key_stays_with_its_resource(user, server, other):
    env = {"AZURE_OPENAI_ENDPOINT": server.url, "AZURE_OPENAI_API_KEY": "azure-key"}
    env["AI_CLI_API_KEY"] = "its-own-key"
    user.run("--profile", "azure", "--endpoint", other.url, "--model", "d", "--print", "go", **env)
    assert other.requests[0].headers["api-key"] == "its-own-key"


def test_a_redirect_is_not_followed(user, server, other):
    server.reply(Raw(b"", 307, (("Location", other.url + "/chat/completions"),)))
    result = user.run("--print", "go")
    assert (result.returncode, other.requests) == (125, [])
    assert other.url in result.stderr


def test_a_flag_beats_the_environment_which_beats_the_file(user, server):
    user.configure('[provider]\nmodel = "file"\n[provider.openai]\napi_key = "file-key"')
    user.run("--print", "go", OPENAI_API_KEY="")
    user.run("--print", "go", AI_CLI_MODEL="environment")
    user.run("--model", "flag", "--print", "go", AI_CLI_MODEL="environment")
    user.run("--model", "default", "--print", "go")
    sent = [(r.body["model"], r.headers["authorization"][7:]) for r in server.requests]
    assert sent == [("file", "file-key"), ("environment", KEY), ("flag", KEY), ("gpt-6-luna", KEY)]


def test_the_key_from_a_command(user, server):
    user.configure("[provider.openai]\napi_key_cmd = 'echo from-command; echo notes'")
    user.run("--print", "go", OPENAI_API_KEY="")
    assert server.requests[0].headers["authorization"] == "Bearer from-command"
    user.configure("[provider.openai]\napi_key_cmd = 'exit 3'")
    assert "api_key_cmd gave no key" in user.run("--print", "go", OPENAI_API_KEY="").stderr


def test_a_key_cannot_add_a_header(user, server):
    result = user.run("--print", "go", OPENAI_API_KEY="key-one\r\nX-Other: 1")
    assert (result.returncode, server.requests) == (125, [])


def test_a_chosen_provider_without_a_key_says_what_to_do(user):
    result = user.run("--backend", "openrouter", "go")
    assert result.returncode == 125
    assert "OPENROUTER_API_KEY" in result.stderr


def test_a_proxy_is_used_with_its_login_but_not_for_loopback(user, server, other):
    other.reply(commands("echo proxied"))
    proxy = other.url.removesuffix("/v1").replace("://", "://dana:p%40ss@")
    result = user.run("--endpoint", "http://model.invalid/v1", "--print", "go", http_proxy=proxy)
    assert result.stdout == "echo proxied\n"
    assert other.requests[0].path == "http://model.invalid/v1/chat/completions"
    login = other.requests[0].headers["proxy-authorization"].removeprefix("Basic ")
    assert base64.b64decode(login) == b"dana:p@ss"

    user.run("--print", "go", http_proxy=proxy)
    assert (len(server.requests), len(other.requests)) == (1, 1)


def test_a_private_certificate_needs_the_ca_file(user):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(user.home / "ca.pem")
    with ModelServer(tls=context) as server:
        server.reply(commands("ls"))
        request = ("--endpoint", server.url, "--print", "go")
        assert "ai config set ca_file" in user.run(*request).stderr
        assert not server.requests
        assert user.run(*request, SSL_CERT_FILE=str(user.home / "ca.pem")).stdout == "ls\n"
        user.run("config", "set", "ca_file", "~/ca.pem")
        assert user.run(*request).stdout == "ls\n"
