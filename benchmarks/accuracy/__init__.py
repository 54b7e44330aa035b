"""How often `ai` is right, judged by running its commands in a throw-away root.

    python -m benchmarks.accuracy alfa-even --model FILE.gguf     score `ai`
    python -m benchmarks.accuracy alfa-even --model FILE.gguf --plain
    python -m benchmarks.accuracy alfa-odd --warnings             false warnings on right commands
    python -m benchmarks.accuracy alfa-odd --check-judge          test the judge; needs no model

It needs Linux and bubblewrap. `alfa-even` and `alfa-odd` are the halves, counted from 0, of
InterCode-ALFA (Westenfelder et al., NAACL 2025), fetched with pip on first use. `alfa.py` and
`outputs.py` state the judge's rules; it is not the paper's, so scores are not comparable.
Commands use this machine's programs, so install what the tasks expect; on Debian: bc bsdmainutils
cpio cron curl dnsutils git iputils-ping jq net-tools psmisc tree unzip zip.

`alfa-odd` and `everyday-held-out` (`everyday/held_out.*`, model-written) are unseen sets: whoever
tunes `ai` does not read them. They print totals alone, and each run is counted in
`.tools/accuracy/runs.jsonl`. Other suites also write each task's result to a file.

A suite of your own is a TOML file, named by its path:

    project = "tuning.sh"       # beside this file; bash runs it in the empty folder, with -e
    folder = "/home/dev/blog"   # where requests are made, as the user `dev`

    [[task]]
    request = "which posts mention rust"
    reference = ["grep -ril rust posts"]
    names = ["ownership.md", "wasm.md"]

    [[task]]
    request = "commit everything as wip"
    reference = ["git add -A && git commit -m wip"]
    changes = [".git/index", ".git/refs/heads/main"]
    after = 'test "$(git log -1 --format=%s)" = wip'

    reference   right commands, one for each reasonable reading
    has         regular expressions that the output must hold, each as whole words; `^` and `$`
                match at each line
    lacks       likewise, that it must not hold
    ordered     true: `has` must appear in the order given
    max_lines   the most lines of output that are not blank
    names       the output names these files of the project, by base name, and no other
    may_name    ...except these, which it is free to name
    changes     glob patterns, relative to the folder: each matches a path that was created, changed
                or removed, and no other path was. Without this key, files must end up just as one
                of the references leaves them, so a request to look may change nothing.
    may_change  further patterns that `changes` tolerates
    after       bash, run with -e in the same root afterwards; it must succeed

Archives are compared by what they hold. Of `.git`, only HEAD, config, refs and the entries of the
index count. `--check-judge` shows that references pass, and that `true` and other requests'
commands fail.
"""
