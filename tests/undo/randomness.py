"""Random trees with awkward names, and random file commands for them."""

import os
import shlex

NAMES = ["a.txt", "b.txt", "c.log", "two words.txt", "line\nbreak.log", "-rf", "-n.txt", ".hidden"]
NAMES += ["é*.txt", "it's", "[x].log", os.fsdecode(b"latin\xe9.txt")]
FOLDERS = ["src", "old stuff", "-d", "deep", "empty"]

# {f} is a file or link, {d} a folder, {p} any path, {n} a name that is not taken.
READABLE = [
    "rm -f {f} {f}",
    "rm -rf {p}",
    "rm -f ./*.txt",
    "rm -rf {d}/*",
    "rmdir {d}",
    "mv -f {p} {n}",
    "mv -f {f} {f}",
    "mv -f {p} {d}",
    "mv -f ./*.log {d}/",
    "cp {f} {f}",
    "cp -r {d} {n}",
    "cp -a {p} {d}",
    "cp -r {d}/. {d}",
    "echo new > {f}",
    "echo new > {n}",
    "echo more >> {f}",
    "echo piped | tee {f} {n}",
    "truncate -s 2 {f}",
    "sort -r -o {f} {f}",
    "sed -i s/e/E/ {f}",
    "sed -i.bak s/e/E/ {f}",
    "touch {f} {n}",
    "chmod 600 {f}",
    "chmod -R go-rx {d}",
    "chmod -R a-w {d}",
    "chmod 000 {d}",
    "mkdir -p {n}/x/y",
    "ln -s {p} {n}",
    "ln -sfn {f} {f}",
    "ln {f} {n}",
    "gzip {f}",
    "tar cf {n} {d}",
    "find . -name '*.log' -delete",
    "find . -mindepth 1 -empty -delete",
    "find . -type f -name '*.txt' -exec rm -f {{}} +",
    "find . -type f -name '*.txt' -print0 | xargs -0 -r sed -i s/e/3/",
    "find . -type f -exec chmod 640 {{}} +",
]
UNREADABLE = [
    "printf '%s\\0' ./*.txt | sort -z | xargs -0 rm -f",
    'for f in ./*.txt; do mv -f "$f" "${{f%.txt}}.md"; done',
    'find . -type f -print0 | sort -z | while read -rd "" f; do echo tail >> "$f"; done',
    'rm -rf "$(printf %s {d} | cat -u)"',
    "find . -type f -name '*.log' -print0 | sort -z | xargs -0 -r gzip",
    "perl -e 'open F, q(>), $ARGV[0]; print F 1; close F; unlink @ARGV' {f}",
    "perl -e 'rename $ARGV[0], $ARGV[1]' {f} {f}",
]


def grow(random, top):
    """Fills `top`, and gives its files and its folders."""
    folders, files = ["."], []
    for name in random.sample(FOLDERS, random.randint(2, 4)):
        folders.append(os.path.join(random.choice(folders), name))
        os.mkdir(top / folders[-1])
    for _ in range(random.randint(6, 14)):
        path = os.path.join(random.choice(folders + ["."] * 2), random.choice(NAMES))
        if path in files:
            continue
        kind = random.random()
        plain = [f for f in files if not (top / f).is_symlink()]
        if kind < 0.15 and files:
            target = random.choice([*files, *folders[1:], "./nowhere"])
            os.symlink(os.path.relpath(target, os.path.dirname(path)), top / path)
        elif kind < 0.25 and plain:
            os.link(top / random.choice(plain), top / path)
        else:
            lines = [f"line {random.random()}\n" for _ in range(random.randint(0, 4))]
            (top / path).write_text("".join(lines))
            (top / path).chmod(random.choice([0o644, 0o644, 0o600, 0o755, 0o444]))
        files.append(path)
    for path in files + folders[::-1]:
        when = random.randrange(10**18, 15 * 10**17)
        os.utime(top / path, ns=(when, when), follow_symlinks=False)
    if random.random() < 0.15:
        (top / folders[-1]).chmod(0o555)
    return files, folders[1:]


def command(random, files, folders, shapes):
    """One to three commands, of which a later one often meets what an earlier one has made."""
    made = []

    class Pick:
        def __init__(self, choices):
            self.choices = choices

        def __format__(self, spec):
            if self.choices is None:
                made.append(os.path.join(random.choice([".", *folders]), f"new {len(made)}"))
                return shlex.quote(made[-1])
            is_reused = made and random.random() < 0.4
            made.append(random.choice(made if is_reused else self.choices))
            return shlex.quote(made[-1])

    picks = {"f": Pick(files), "d": Pick(folders), "p": Pick(files + folders), "n": Pick(None)}
    parts = [random.choice(shapes).format(**picks) for _ in range(random.choice([1, 1, 2, 3]))]
    return random.choice([" && ", "; "]).join(parts), len(parts)
