"""Turning what happened into a redacted record."""

from collections.abc import Callable

from ai_cli.agent.approval import Passage
from ai_cli.core.exchange import Exchange
from ai_cli.system.redaction import has_placeholder
from ai_cli.system.text import clip

_MAX_OUTPUT_CHARACTERS = 4000


def with_passage(
    exchange: Exchange, proposed: str, passage: Passage, hide: Callable[[str], str]
) -> Exchange:
    offer, outcome = passage.offer, passage.outcome
    command = hide(offer.proposal.command)
    return exchange._replace(
        decision=passage.decision,
        origin=offer.origin,
        description=hide(offer.proposal.description),
        proposed=hide(proposed),
        command=command,
        risk=offer.risk,
        reasons=tuple(map(hide, offer.reasons)),
        status=outcome.status if outcome else None,
        output=clip(hide(outcome.output), _MAX_OUTPUT_CHARACTERS) if outcome else "",
        run_seconds=passage.seconds,
        stands_alone=exchange.stands_alone and offer.position == (1, 1),
        has_secret=has_placeholder(command),
    )
