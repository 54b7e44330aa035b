"""Finds the options in a manual page's source, in the man or the mdoc format."""

import gzip
import re

_LARGEST_PAGE = 2_000_000
_FEWEST_DEFINITIONS = 2
_OPTION = r"-(?<![\w-]-)(?:-?[A-Za-z0-9][\w-]*|[@#%?])"
_FONTS_AND_SPACING = r"\\(?:f(?:\(..|\[\w*\]|.)|s[-+]?\d|\*(?:\(..|\[\w*\]|.)|[&%:^|,/c])"


def read_options(path: str) -> tuple[set[str], set[str]]:
    """All that are named, and those that take no value. Both are empty for a mere stub."""
    text = _plain(_source(path))
    named = set(re.findall(_OPTION, text))
    named.update(f"--{name}" for name in re.findall(r"--\[no-?\]([\w-]+)", text))
    # `--[no-]color` and `--exclude[-from]`
    named.update(start + end for start, end in re.findall(r"(--[\w-]+)\[([\w-]+)\]", text))
    bare: set[str] = set()
    valued: set[str] = set()
    for line in re.findall(r"^ *(-.*)", text, re.MULTILINE):
        if re.fullmatch(r"(?:-[\w@-]++[ ,|]*+)++", line):
            bare.update(re.findall(_OPTION, line))
        elif tag := re.match(r"(?:-[\w-]++ *[,|] *)*-[\w-]++(?=[=\[<]| +[^\s,.)])", line):
            valued.update(re.findall(_OPTION, tag[0]))
    if len(bare | valued) < _FEWEST_DEFINITIONS:
        return set(), set()
    # A synopsis such as `[-abc]` may be all that is said of some.
    for letters in re.findall(r"\[ ?-(\w{2,}) ?\]", text):
        named.update(f"-{letter}" for letter in letters)
    return named, bare - valued


def _source(path: str) -> str:
    with (gzip.open if path.endswith(".gz") else open)(path, "rb") as file:
        source: bytes = file.read(_LARGEST_PAGE)
    return source.decode(errors="replace")


def _plain(source: str) -> str:
    text = re.sub(r"""(?m)^[.']\\".*""", "", source)
    for dash in ("\\-", "\\(mi", "\\(hy", "\\(en", "\\[-]", "\\*-"):
        text = text.replace(dash, "-")
    # A value in italics may follow its option without a space.
    text = re.sub(r"(\w)(?:\\f[RP])?\\fI", r"\1 ", text)
    text = re.sub(_FONTS_AND_SPACING, "", text).replace("\\ ", " ").replace("\\~", " ")
    if "\n.Sh " in text:
        text = re.sub(r"\bFl (Fl )?", lambda match: "--" if match[1] else "-", text)
        text = re.sub(r"(?m)^\.Op (-\w+)$", r"[\1]", text)
        return re.sub(r"(?m)^\.It (?:Xo\n\.)?", "", text)
    return re.sub(r"(?m)^\.(?:[BIR]{1,2}|IP|OP) +", "", text).replace('"', "")
