"""What the loop needs from the rest of the program. Each part is built when first asked for."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from ai_cli.agent.proposer import Proposer
from ai_cli.core.changes import Guard
from ai_cli.core.conversation import Attachment, Surroundings
from ai_cli.core.exchange import Journal
from ai_cli.core.protocols import SettingsEditor, Toolbox
from ai_cli.core.verdict import Facts, Verdict
from ai_cli.safety.gate import Policy
from ai_cli.system.redaction import Redactor


class Mode(NamedTuple):
    """How this front end uses the loop."""

    # Show, never run.
    dry_run: bool = False
    timeout: float | None = None
    # Whether offers are resolved against the disk. `--print` has nowhere to show that.
    forecasts: bool = True
    # Whether a repeated request may be served from history. It needs someone to ask.
    recalls: bool = False
    # After a No, a failure or output that it asked for, the model speaks again.
    conversational: bool = False
    # How often the model may speak for one request.
    max_steps: int = 8


class Services(Protocol):
    @property
    def redactor(self) -> Redactor: ...

    @property
    def policy(self) -> Policy: ...

    @property
    def proposer(self) -> Proposer: ...

    @property
    def guard(self) -> Guard: ...

    @property
    def journal(self) -> Journal: ...

    @property
    def toolbox(self) -> Toolbox | None: ...

    @property
    def settings_editor(self) -> SettingsEditor: ...

    def assess(self, command: str, facts: Facts) -> Verdict: ...

    def verify(self, request: str, verdicts: Sequence[Verdict], facts: Facts) -> list[list[str]]:
        """For each command of a reply, what seems wrong with it on this machine."""

    def survey(self, facts: Facts) -> Callable[[], Surroundings]:
        """Starts looking around. The result collects what was found."""

    def memories(self, request: str) -> Sequence[Attachment]: ...
