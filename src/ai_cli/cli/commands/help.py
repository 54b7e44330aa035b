"""`ai --help`."""

from argparse import Namespace

from ai_cli.cli.app import App
from ai_cli.cli.flags import IMPLIED_VALUES, Parser, add_flags
from ai_cli.cli.grammar import SUBCOMMANDS, parser_of
from ai_cli.core import status

EXAMPLES = {
    "ai find all files larger than 10MB": "see the command, then approve it",
    "ai kill the process on port 8080": "",
    "make 2>&1 | ai why did this fail": "piped input is context",
    "ai undo": "take back the last file changes",
    "ai --check 'git clean -fdx'": "judge a command of your own",
    "ai": "interactive; Ctrl+T flips to your shell",
}


def flag_summaries() -> dict[str, str]:
    parser = Parser()
    add_flags(parser)
    summaries = {}
    for action in parser._actions:
        names = ", ".join(action.option_strings)
        if action.nargs != 0:
            value = action.metavar or action.dest.upper()
            names += f"[={value}]" if names in IMPLIED_VALUES else f" {value}"
        summaries[names] = action.help or ""
    return summaries


def run(app: App, args: Namespace) -> int:
    if args.topic not in (None, "help"):
        print(parser_of(args.topic).format_help(), end="")
        return status.OK
    sections = {
        "Examples": EXAMPLES,
        "Subcommands (any other words are a request, as is all after `ai --`)": {
            name: subcommand.summary for name, subcommand in SUBCOMMANDS.items()
        },
        "Flags (before the first word)": flag_summaries(),
    }
    print("Say what you want in plain words; see the command; approve it; take it back.")
    for title, rows in sections.items():
        print("\n" + app.out.theme.paint("heading", f"{title}:"))
        width = max(map(len, rows))
        for name, summary in rows.items():
            print(f"  {name:{width}}  {app.out.theme.paint('muted', summary)}".rstrip())
    return status.OK
