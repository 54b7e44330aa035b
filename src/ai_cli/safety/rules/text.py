"""Programs that show, search, compare and filter text."""

import re

from ai_cli.core.effects import Action
from ai_cli.core.verdict import Need
from ai_cli.safety import values
from ai_cli.safety.call import Call
from ai_cli.safety.rule import (
    Prints,
    Rule,
    fetches,
    ignored,
    overwrites,
    reads,
    replaces,
    reveals,
    runs_code,
    starts,
    writes,
)

_CONTEXT = "-A|--after-context= -B|--before-context= -m|--max-count= -e|--regexp= -f|--file= "
_NAMES_ONLY = (
    "-l|--files-with-matches -L|--files-without-match -c|--count -q|--quiet|--silent --files "
)


def _search(call: Call) -> None:
    paths = call.operands if call.has("-e -f --files") else call.operands[1:]
    walks = (
        call.name in ("rg", "ag", "ack", "rgrep") or call.has("-r") or call.value("-d") == "recurse"
    )
    # To ripgrep, `-L` means following links.
    if call.has("-l -c -q --files") or (call.has("-L") and call.name != "rg"):
        mentions = (*paths, *(g.translate(values.ACTIVATE) for g in call.values("--include -g")))
        call.output = values.Clue(names=True, mentions=mentions[:64])
        return
    for path in paths or ["."] * walks:
        call.files.read(path, recursive=walks)
    for glob in call.values("--include -g"):
        if not glob.startswith("!"):
            call.files.guard_secrets(glob.translate(values.ACTIVATE))
    if call.has("-o"):
        call.output = call.printed()._replace(names=False)


def _compare(call: Call, path: str) -> None:
    if not call.has("-q"):
        call.files.read(path, recursive=call.has("-r"))


def _page(call: Call, operand: str) -> None:
    if not operand.startswith("+"):
        reads(call, operand)
    elif not re.fullmatch(r"\+\+?(\d*[FGgp]?|[/?][^\n\r]*)", operand):
        starts(call)


def _query(call: Call) -> None:
    """jq and its relatives: a filter, then files."""
    operands = call.operands[call.operands[:1] in (["e"], ["eval"], ["ea"], ["eval-all"]) :]
    for path in operands:
        if not re.fullmatch(r"\.(key|env|credentials|secrets)|\..*[._](key|env)", path):
            call.files.guard_secrets(path)
    for path in operands[0 if call.has("-f") else 1 :]:
        (replaces if call.has("-i") else reads)(call, path)
    if call.has("-i") and len(operands) < 2:
        replaces(call, values.NAME)
    program = re.sub(r'"[^"\\]*"', "", operands[0]) if operands else ""
    if re.search(r"\$ENV|(?<![.\w$])(str)?env(subst)?\b(?!:)", program):
        reveals(call)
    if call.name == "yq" and call.has("-s"):
        _split_output(call, "")
    if call.name == "yq" and re.search(r"(?<![.\w])(load\w*|system|eval)\(", program):
        runs_code(call)


def _reverse_dump(call: Call) -> None:
    if call.operands:
        reads(call, call.operands[0])
    for path in call.operands[0 if any(map(values.is_many, call.operands)) else 1 :]:
        writes(call, path)


def _split_output(call: Call, value: str) -> None:
    call.files.change(Action.OVERWRITE, call.files.under("."))


def _miller(call: Call) -> None:
    text = " ".join(call.arguments)
    writing = r"\b(tee|split|case|system|exec|ENV|os_type)\b|--prepipe|--load|-[sfI]\b.*\.mlr|-I\b"
    programs = re.search(r"\b(put|filter)\b", text) and re.search(r"\b(print|emit|dump)|-f\b", text)
    if programs or re.search(writing, text) or not values.is_known(text):
        runs_code(call)
    for word in call.arguments:
        call.files.guard_secrets(word)


def _calculate(call: Call) -> None:
    """dc runs what follows a `!`."""
    program = " ".join(call.values("-e")) or call.stdin.text
    if program is None or call.operands or "!" in program or not values.is_known(program):
        runs_code(call)


RULES = [
    Rule(
        "cat gcat zcat gzcat bzcat xzcat lzcat zstdcat lz4cat",
        operands=reads,
        prints=Prints.INPUT,
        safe=[
            "cat -n a b",
            "cat ~/.ssh/id_rsa.pub",
            "cat ~/.ssh/config",
            "cat .env.example log* c*",
        ],
        risky=[
            "cat .env",
            "cat ~/.ssh/*",
            "cat ~/.aws/cred*",
            "cat < ~/.netrc",
            "cat /proc/*/environ",
            "cat /etc/../etc/shadow",
            "cat server.key",
            'for f in ~/.ssh/*; do cat "$f"; done',
        ],
    ),
    Rule(
        "head tail ghead gtail",
        "-n|--lines= -c|--bytes= -s|--sleep-interval= --pid=",
        operands=reads,
        prints=Prints.INPUT,
        safe=["tail -n 5 -f log"],
        risky=["head -1 ~/.pgpass"],
    ),
    Rule("tac", "s=", operands=reads, prints=Prints.INPUT, needs=(Need.SCRATCH,), safe=["tac a"]),
    Rule(
        "nl rev fold fmt expand unexpand paste join comm column colrm col pr od hexdump hd strings "
        "tsort ptx look numfmt base32 basenc cmp vis ul lolcat figlet cowsay banner colordiff "
        "diffstat diff3 zdiff zcmp bzdiff zmore zless bzless xzless csvlook csvcut csvstat csvgrep "
        "csvsort csvjson datamash htmlq pup jless mdcat wdiff difft uchardet chardetect hexyl "
        "json_pp json_xs ts cut bc",
        operands=reads,
        safe=["cut -d, -f1 a | column -t", "echo 1+1 | bc -l"],
        risky=["od -c ~/.ssh/id_ed25519"],
    ),
    Rule("tr", safe=["tr -d '\\r' < a"]),
    Rule(
        "wc cksum sum md5 md5sum sha1sum sha224sum sha256sum sha384sum sha512sum shasum b2sum "
        "b3sum xxhsum crc32 basename dirname realpath readlink greadlink seq factor nproc",
        prints=Prints.NAMES,
        safe=["wc -l ~/.ssh/id_rsa", "sort $(realpath a)"],
    ),
    Rule(
        "expr getopt jo yes cal ncal jot uuidgen pathchk units mcookie fortune", safe=["expr 1 + 2"]
    ),
    Rule("dc", "e=", on={"f=": runs_code}, does=_calculate, safe=["dc -e '1 2+p'"], risky=["dc"]),
    Rule(
        "grep egrep fgrep rgrep ggrep zgrep zegrep zfgrep bzgrep xzgrep zstdgrep zipgrep pdfgrep "
        "pcregrep pcre2grep agrep",
        f"{_CONTEXT}{_NAMES_ONLY} -r|-R|--recursive|--dereference-recursive -d|--directories= "
        "-C|--context= -o|--only-matching --include= --exclude= --exclude-dir= --color? D=",
        does=_search,
        any_options=True,
        prints=Prints.INPUT,
        safe=["grep -r .env src", "grep -rl password ~", "grep $x a", "grep -c . .env"],
        risky=["grep KEY .env", "grep -r . ~/.aws", "grep -r x --include=.env", "grep -r key ~"],
    ),
    Rule(
        "rg ag ack",
        f"{_CONTEXT}{_NAMES_ONLY} -C|--context= -g|--glob|--iglob= -t|--type= -T|--type-not= "
        "-o|--only-matching --max-depth= --sort= --color? --pretty jM=",
        on={"--pre= --hostname-bin= --pager= --output=": starts},
        does=_search,
        safe=["rg -n --hidden TODO -g '*.py'"],
        risky=["rg --pre ./decode x", "rg . ~/.ssh"],
    ),
    Rule(
        "sort gsort",
        "-k|--key= -t|--field-separator= -S|--buffer-size= --check?",
        on={
            "-o|--output=": overwrites,
            "--compress-program=": starts,
            "-T|--temporary-directory=": _split_output,
        },
        operands=reads,
        prints=Prints.INPUT,
        needs=(Need.SCRATCH,),
        safe=["sort -to -k2 a", "sort -- -o"],
        risky=["sort --out=b a", "sort a -ro b", "ls | sort > out -r"],
    ),
    Rule(
        "shuf gshuf",
        "-n|--head-count= -i|--input-range=",
        on={"-o|--output=": overwrites},
        operands=reads,
        prints=Prints.INPUT,
        safe=["shuf -n 1 a"],
        risky=["shuf -o a a"],
    ),
    Rule(
        "uniq",
        "-f|--skip-fields= -s|--skip-chars= -w|--check-chars=",
        operands=(reads, writes),
        prints=Prints.INPUT,
        safe=["uniq -f 1 a"],
        risky=["uniq a b", "uniq *.txt"],
    ),
    Rule(
        "xxd",
        "cglsonR= -len= -cols= -seek= -ps -plain -revert -include -bits",
        does=_reverse_dump,
        safe=["xxd -l 64 -s 16 a", "xxd -r -p <<< 41"],
        risky=["xxd a b"],
    ),
    Rule(
        "base64 iconv",
        "-f|--from-code= -t|--to-code= -w|--wrap= -b=",
        on={"-o|--output=": writes},
        operands=reads,
        safe=["base64 -d a"],
        risky=["iconv -f latin1 -t utf8 a -o b", "base64 -i ~/.ssh/id_rsa"],
    ),
    Rule(
        "diff gdiff sdiff",
        "-q|--brief -r|--recursive -x|--exclude= -I= -W|--width= -L|--label= UC=",
        on={"-o|--output=": overwrites, "--diff-program=": starts},
        operands=_compare,
        needs=(Need.SCRATCH,),
        safe=["diff -ru a b", "diff -q .env .env.old"],
        risky=["diff .env .env.old", "sdiff -o c a b"],
    ),
    Rule(
        "less more most",
        "pPxzj=",
        on={"-o|-O|--log-file|--LOG-FILE=": overwrites, "-k|--lesskey-file|--lesskey-src=": starts},
        operands=_page,
        safe=["less +F log", "less -N a"],
        risky=["less '+!rm a' b", "ls | less -o a"],
    ),
    Rule(
        "bat batcat",
        "-l|--language= -r|--line-range= --style= --theme= --paging=",
        on={"--pager= --generate-config-file": starts},
        operands=lambda call, path: (starts if path == "cache" else reads)(call, path),
        safe=["bat -pl py a"],
        risky=["bat cache --build"],
    ),
    Rule(
        "jq gojq jaq yq xq tomlq",
        "--arg== --argjson== --indent= -f|--from-file -o|--output-format= -p|--input-format= "
        "-i|--inplace|--in-place -s|--slurp",
        on={"--rawfile== --slurpfile==": reads, "--split-exp=": _split_output},
        does=_query,
        safe=["jq -r .key a.json", "jq --arg a b '.env' a", "yq '.a' b.yml"],
        risky=["jq -n env", "jq . ~/.docker/config.json", "yq e -i '.a=1' b", "yq -s .a b"],
    ),
    Rule(
        "xmllint",
        "-xpath= -schema= -format -noout",
        on={"-o|-output=": overwrites, "-shell": starts},
        single_dash=True,
        operands=lambda call, path: (fetches if "://" in path else reads)(call, path),
        safe=["xmllint --format a.xml"],
        risky=["xmllint --output b a", "xmllint http://example.com/a"],
    ),
    Rule(
        "envsubst",
        does=reveals,
        risky=["envsubst < a"],
    ),
    Rule(
        "pv",
        "sLNBiwH=",
        on={"-o|--output= -P|--pidfile=": overwrites, "-R|--remote=": starts},
        operands=reads,
        prints=Prints.INPUT,
        safe=["pv a | wc -l"],
        dangerous=["pv a.iso > /dev/sdb"],
    ),
    Rule(
        "sd",
        "f= Fs",
        unless="-p|--preview",
        operands=(ignored, ignored, replaces),
        safe=["cat a | sd x y"],
        risky=["sd x y a"],
    ),
    Rule(
        "mlr",
        raw=True,
        does=_miller,
        safe=["mlr --icsv --opprint sort -nr size a.csv"],
        risky=["mlr -I --csv head a.csv", "mlr --csv put 'tee > $a, $*' a.csv"],
    ),
    Rule(
        "xsv qsv csvtk",
        on={"-o|--output|--out-file=": overwrites},
        shares_options=True,
        sub={
            "headers count select stats table search slice frequency sort head pretty": Rule(
                operands=reads
            )
        },
        safe=["xsv headers a.csv"],
        risky=["xsv sort a.csv -o b.csv"],
    ),
    Rule(
        "xmlstarlet",
        sub={"sel el val fo": Rule(operands=reads)},
        safe=["xmlstarlet sel -t -v //a a.xml"],
    ),
    Rule(
        "aspell",
        "-l|--lang=",
        sub={"list dicts": Rule()},
        safe=["aspell list < a"],
        risky=["aspell check a"],
    ),
]
