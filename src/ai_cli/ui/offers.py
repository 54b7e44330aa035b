"""How a command is shown. What is shown is what runs: nothing in it can hide."""

import re

from ai_cli.core.offer import Offer, Origin
from ai_cli.core.verdict import Risk, Span
from ai_cli.system.text import one_line, visible
from ai_cli.ui.theme import Theme

_REASONS_SHOWN = 3
ORIGINS = {Origin.RECALL: "from history", Origin.REPLAY: "replayed", Origin.EDIT: "edited"}


def offer_lines(offer: Offer, theme: Theme) -> list[str]:
    first, *rest = command_lines(offer, theme)
    command = [theme.paint("muted", "  $ ") + first, *(f"    {line}" for line in rest)]
    command[-1] += f"  {badge(offer, theme)}"
    details = [f"    {line}" for line in detail_lines(offer, theme)]
    return [*filter(None, [heading(offer, theme)]), *command, *details]


def heading(offer: Offer, theme: Theme) -> str:
    number, total = offer.position
    counter = theme.paint("muted", f"({number}/{total}) ") if total > 1 else ""
    return counter + theme.paint("description", visible(one_line(offer.proposal.description)))


def command_lines(offer: Offer, theme: Theme) -> list[str]:
    command = offer.proposal.command
    # The span is measured in the text that runs, which a placeholder has shifted.
    span = (None if offer.restores_secret else offer.verdict.span) or Span(0, 0)
    marked = "dangerous_span" if offer.risk is Risk.DANGEROUS else "risky_span"
    parts = (
        ("command", command[: span.start]),
        (marked, command[span.start : span.end]),
        ("command", command[span.end :]),
    )
    return "".join(_painted(style, text, theme) for style, text in parts).split("\n")


def badge(offer: Offer, theme: Theme) -> str:
    certainty = offer.proposal.certainty
    remark = ORIGINS.get(offer.origin) or ("" if certainty is None else f"{certainty}% certainty")
    return f"{theme.paint(offer.risk, f'[{offer.risk}]')} {theme.paint('muted', remark)}".rstrip()


def detail_lines(offer: Offer, theme: Theme) -> list[str]:
    reasons, summary = _reasons_beside_forecast(offer)[:_REASONS_SHOWN], offer.forecast.summary
    style = "dangerous" if offer.risk is Risk.DANGEROUS else "reason"
    lines = [(style, "; ".join(filter(None, [*reasons, summary])))]
    if offer.restores_secret:
        lines.append(
            ("warning", "your secret is put back in place of its placeholder when it runs")
        )
    lines += [("warning", f"warning: {warning}") for warning in offer.proposal.warnings]
    if others := offer.proposal.alternatives:
        lines.append(("muted", "the model is unsure; it also thought of:"))
        lines += [("muted", f"  {other}") for other in others]
    return [theme.paint(style, visible(text)) for style, text in lines if text]


def _reasons_beside_forecast(offer: Offer) -> list[str]:
    """Leaves out "deletes files" where the forecast says "deletes 14 files"."""
    verbs = {clause.split()[0] for clause in offer.forecast.summary.split("; ") if clause}
    told = {f"{verb} {things}" for verb in verbs for things in ("files", "folders")}
    if verbs & {"creates", "overwrites", "edits", "changes"}:
        told |= {"writes a file", "writes files", "copies files", "makes links"}
    return [reason for reason in offer.reasons if reason not in told]


def _painted(style: str, text: str, theme: Theme) -> str:
    pieces = []
    for run in re.findall(r"[ -~]+|.", text, re.DOTALL):
        shown = visible(run, keep="\n")
        pieces.append(
            run if run == "\n" else theme.paint(style if shown == run else "escaped", shown)
        )
    return "".join(pieces)
