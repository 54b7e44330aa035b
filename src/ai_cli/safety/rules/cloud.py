"""Cloud, forge and infrastructure clients, and databases."""

import re

from ai_cli.core.effects import Kind
from ai_cli.core.verdict import Need
from ai_cli.safety.call import Call
from ai_cli.safety.rule import (
    REPORTS,
    All,
    Has,
    Rule,
    configures,
    destroys,
    edits,
    fetches,
    reveals,
    runs_code,
    sends,
    writes_elsewhere,
    writes_under,
)

_alters = Has(Kind.SEND, "changes things on a remote service")
_deletes = destroys("things on a remote service")
_loses_data = destroys("data in a database")
_LOSING_SQL = r"(?i)\b(drop|truncate|delete\w*|update|flushall|flushdb|del|dropDatabase|remove)\b"
_READING_SQL = (
    r"(?is)\s*((select|with|explain)\b[^;]*|pragma \w+(\(\w+\))?|\.(tables|schema)[\w ]*);?\s*"
)


def _by_verb(call: Call) -> None:
    """These clients have thousands of subcommands, which all follow the same few verbs."""
    words = [word for word in call.arguments if not word.startswith("-")][:4]
    verbs = {word.partition("-")[0].rpartition(":")[2] for word in words}
    if re.search(r"secret|token|password|credential", " ".join(call.arguments)):
        reveals(call)
    losing = {
        "delete",
        "rm",
        "rb",
        "remove",
        "terminate",
        "destroy",
        "purge",
        "deletefile",
        "reset",
    }
    if verbs & losing or "--delete" in call.arguments or "DELETE" in call.arguments:
        _deletes(call)
    elif call.name == "rclone" and verbs & {"sync", "move"}:
        All(_deletes, writes_elsewhere)(call)
    elif verbs & {"cp", "sync", "copy", "mv", "download", "clone", "checkout", "rsync"}:
        All(sends, writes_elsewhere)(call)
    elif verbs & {
        "list",
        "ls",
        "describe",
        "show",
        "view",
        "status",
        "logs",
        "diff",
        "checks",
    } and not (verbs & {"create", "run", "set", "add", "edit", "update", "api", "exec", "ssh"}):
        fetches(call)
    else:
        _alters(call)


def _query(call: Call) -> None:
    text = " ".join((*call.arguments, call.stdin.text or ""))
    (_loses_data if re.search(_LOSING_SQL, text) else sends)(call)
    call.add(Kind.SCRIPT, "runs database commands")


def _sqlite(call: Call) -> None:
    """Even a query creates a missing file, unless the database is opened read-only."""
    database, *statements = call.operands or [":memory:"]
    reads = statements and all(re.fullmatch(_READING_SQL, each) for each in statements)
    if not reads or re.search(
        r"(?i)writefile|readfile|load_ext|edit\(|\b(insert|delete|update)\b", " ".join(statements)
    ):
        runs_code(call)
        edits(call, database)
    elif not call.has("-readonly"):
        call.add(Kind.PROGRAM, "opens a database for writing")


RULES = [
    Rule(
        "aws gcloud gsutil az doctl flyctl fly heroku vercel netlify firebase wrangler "
        "rclone s3cmd "
        "gh glab eksctl pulumi",
        raw=True,
        does=_by_verb,
        safe=["aws --version"],
        risky=["aws s3 rm s3://a --recursive", "gh pr list", "gh auth token"],
    ),
    Rule(
        "terraform tofu terragrunt",
        "-chdir=",
        about="--version -version -v --help",
        single_dash=True,
        sub={
            "version": REPORTS,
            "fmt": Rule(
                options="-diff -recursive", unless="-check", does=writes_under, single_dash=True
            ),
            "init get": All(fetches, writes_under),
            "plan validate": All(fetches, Has(Kind.SCRIPT, "runs provider plug-ins")),
            "output show": reveals,
            "apply destroy": destroys("or replaces infrastructure"),
            "*": _alters,
        },
        safe=["terraform fmt -check"],
        risky=["terraform destroy"],
    ),
    Rule(
        "ansible ansible-playbook salt",
        does=Has(Kind.STARTS, "runs commands on other machines"),
        risky=["ansible all -m ping"],
    ),
    Rule(
        "psql mysql mariadb mysqladmin mongo mongosh redis-cli valkey-cli clickhouse-client cqlsh "
        "pgcli mycli duckdb",
        raw=True,
        does=_query,
        about="--version --help -V",
        risky=["psql -c 'select 1'", "redis-cli FLUSHALL"],
    ),
    Rule(
        "sqlite3",
        "-readonly -header -column -csv -json -table -box -line -markdown",
        single_dash=True,
        strict=True,
        does=_sqlite,
        needs=(Need.OWN_FILES,),
        safe=["sqlite3 -readonly a.db 'select count(*) from t'"],
        risky=["sqlite3 a.db 'delete from t'", "sqlite3 -readonly a.db '.shell rm a'"],
    ),
    Rule("dropdb dropuser pg_restore mongorestore", does=_loses_data, risky=["dropdb shop"]),
    Rule(
        "createdb createuser vacuumdb reindexdb", does=All(sends, configures), risky=["createdb a"]
    ),
    Rule(
        "pg_dump pg_dumpall mysqldump mongodump mongoexport",
        on={"-f|--file= -r|--result-file= -o|--out=": writes_elsewhere},
        does=fetches,
        risky=["pg_dump shop"],
    ),
    Rule(
        "svn hg",
        sub={
            "status st stat info diff di": Rule(options="qvrc", strict=True),
            "revert purge strip": All(Has(Kind.DISCARD, "discards changes"), writes_under),
            "log list ls cat blame": fetches,
            "commit ci push": sends,
        },
        needs=(Need.OWN_FILES,),
        safe=["svn status"],
        risky=["svn revert -R ."],
    ),
]
