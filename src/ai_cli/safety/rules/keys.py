"""Keys, certificates and password stores."""

from ai_cli.core.effects import Kind
from ai_cli.core.verdict import Need
from ai_cli.safety.call import Call
from ai_cli.safety.rule import (
    REPORTS,
    All,
    Does,
    Has,
    Rule,
    Uses,
    configures,
    fetches,
    overwrites,
    reads,
    reveals,
    starts,
    writes_elsewhere,
)

_keys = Has(Kind.CONFIGURE, "changes keys")


def _private_key(call: Call) -> None:
    if not call.has("-pubout -pubin") and (call.has("-text") or not call.has("-noout")):
        reveals(call)


def _encode(call: Call) -> None:
    for path in call.values("-in"):
        reads(call, path)


_OPENSSL_WRITES: dict[str, Uses] = {
    "-out= -keyout= -writerand= -CAserial=": overwrites,
    "-CAcreateserial": writes_elsewhere,
    "-engine= -provider= -config=": starts,
}


def _openssl(does: Does | None = None, **more: Uses) -> Rule:
    on = _OPENSSL_WRITES | {f"-{name}": use for name, use in more.items()}
    options = "-in= -noout -text -pubout -pubin -key= -CA= -e -d -c -k= -p"
    return Rule(options=options, on=on, single_dash=True, does=does)


RULES = [
    Rule(
        "openssl",
        sub={
            "version ciphers list": REPORTS,
            "x509 crl verify dgst md5 sha1 sha256 sha512 rand passwd prime": _openssl(
                crl_download=fetches
            ),
            "req": _openssl(new=writes_elsewhere, newkey=writes_elsewhere, x509=writes_elsewhere),
            "base64 enc asn1parse": _openssl(_encode),
            "rsa ec pkey pkcs8 pkcs12": _openssl(_private_key),
            "genrsa genpkey ecparam dhparam": _openssl(),
            "s_client ocsp": fetches,
        },
        safe=["openssl rand -hex 16", "openssl dgst -sha256 a", "openssl req -in a -noout -text"],
        risky=["openssl rsa -in a", "openssl rand -out a 8", "openssl s_client -connect a:443"],
    ),
    Rule(
        "ssh-keygen",
        "fEtbCN= v",
        unless="lLyB -F=",
        does=All(_keys, writes_elsewhere),
        safe=["ssh-keygen -lf ~/.ssh/id_rsa.pub"],
        risky=["ssh-keygen -t ed25519", "ssh-keygen -R host"],
    ),
    Rule("ssh-add", unless="lL", does=_keys, needs=(Need.SOCKETS,), safe=["ssh-add -l"]),
    Rule("ssh-agent gpg-agent", does=starts, risky=["ssh-agent -s"]),
    Rule(
        "gpg gpg2",
        "-a|--armor --keyid-format= --with-colons",
        on={
            "-o|--output=": overwrites,
            "-d|--decrypt --export-secret-keys --export-secret-subkeys": reveals,
            "--delete-secret-keys": Has(Kind.DESTROY, "deletes secret keys"),
        },
        unless="-k|--list-keys -K|--list-secret-keys --fingerprint --verify --export",
        does=All(_keys, writes_elsewhere),
        needs=(Need.SOCKETS, Need.OWN_FILES),
        safe=["gpg --list-keys"],
        risky=["gpg -d a.gpg"],
    ),
    Rule(
        "pass gopass op bw vault sops age secret-tool security", does=reveals, risky=["pass show a"]
    ),
    Rule(
        "certbot mkcert keytool htpasswd",
        does=All(configures, writes_elsewhere),
        risky=["certbot renew"],
    ),
]
