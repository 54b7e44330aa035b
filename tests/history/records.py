import json

from ai_cli.core.exchange import Decision, Exchange


def approved(command="ls", request="list", folder="/p", **changes):
    exchange = Exchange(request, folder, "bash", Decision.APPROVED, command=command, status=0)
    return exchange._replace(**{"stands_alone": True, **changes})


def exported(user, *args):
    result = user.run("history", "--json", *args)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def stored_bytes(user):
    files = (user.home / ".ai-cli").rglob("*")
    return b"".join(path.read_bytes() for path in files if path.is_file())
