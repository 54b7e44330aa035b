"""Pictures, sound, video and documents."""

from ai_cli.core.effects import Action
from ai_cli.safety import values
from ai_cli.safety.call import Call
from ai_cli.safety.rule import (
    Rule,
    edits,
    fetches,
    ignored,
    overwrites,
    starts,
    writes,
    writes_under,
)


def _writes_last(call: Call) -> None:
    """The last argument is the result. Others may be results too, or patterns for many."""
    last = call.arguments[-1] if call.arguments else ""
    if values.is_literal(last) and not set(last) & set("%:") and not last.startswith("-"):
        overwrites(call, last)
    writes_under(call)


def _edits_pictures(call: Call) -> None:
    for word in call.arguments:
        if "." in word and not word.startswith("-") and not word[-1].isdigit():
            edits(call, word)
    writes_under(call)


def _magick(call: Call) -> None:
    if call.arguments[:1] == ["identify"]:
        call.apply(_IDENTIFY)
    else:
        (_edits_pictures if call.arguments[:1] == ["mogrify"] else _writes_last)(call)


def _probe(call: Call) -> None:
    if any("://" in word for word in call.arguments):
        fetches(call)


def _exiftool(call: Call) -> None:
    for word in call.arguments:
        option = word.lower()
        if option.startswith(("-if", "-config", "-@", "-p", "-api")) or values.may_be_option(word):
            starts(call)
        elif word.startswith("-") and (
            set(word) & set("=<>")
            or option.startswith(
                ("-o", "-w", "-tagsfrom", "-geotag", "-delete", "-restore", "-tagout", "-textout")
            )
        ):
            call.files.change(Action.EDIT, call.files.under("."))


def _pdf_text(call: Call) -> None:
    if len(call.operands) < 2:
        writes_under(call)


_IDENTIFY = Rule(
    names="identify ffprobe mediainfo soxi pdfinfo pdffonts",
    on={"-o|-output= -write= -logfile= -LogFile= -report": overwrites},
    single_dash=True,
    does=_probe,
    safe=["ffprobe -v error -show_format a.mp4", "identify -format %w a.png"],
    risky=["ffprobe http://example.com/a"],
)

RULES = [
    _IDENTIFY,
    Rule(
        "ffmpeg convert sox lame cwebp pdfunite qpdf pdftk gs pdftoppm tesseract qrencode dot",
        raw=True,
        does=_writes_last,
        about="--version -version",
        risky=["ffmpeg -i a.mov b.mp4"],
    ),
    Rule(
        "magick", raw=True, does=_magick, about="--version -version", safe=["magick identify a.png"]
    ),
    Rule(
        "mogrify optipng jpegoptim pngquant",
        raw=True,
        does=_edits_pictures,
        risky=["optipng a.png"],
    ),
    Rule(
        "exiftool",
        raw=True,
        does=_exiftool,
        safe=["exiftool -Model a.jpg"],
        risky=["exiftool -all= a.jpg"],
    ),
    Rule(
        "pdftotext",
        "-f= -l= -enc= -layout -raw",
        single_dash=True,
        operands=(ignored, writes),
        does=_pdf_text,
        safe=["pdftotext -layout a.pdf -"],
        risky=["pdftotext a.pdf"],
    ),
    Rule(
        "pandoc",
        "-f|--from= -t|--to= -s|--standalone --toc --wrap=",
        on={"-o|--output=": writes, "-F|--filter= -L|--lua-filter= --pdf-engine=": starts},
        strict=True,
        does=_probe,
        safe=["pandoc -t plain a.md"],
        risky=["pandoc a.md -o a.pdf"],
    ),
    Rule("libreoffice soffice pdflatex xelatex latexmk", does=writes_under, risky=["pdflatex a"]),
]
