"""A running `local-operator serve`.

Its chat routes run the model's commands without asking, and no request can turn that off. The
inline-edit route alone gives the model no tools, so it is the only one that may ever be called.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from urllib.parse import quote

from ai_cli.backends.localop.api import Api, Refusal
from ai_cli.backends.localop.edit import AGENT_PROMPT, edit_request, format_ignored, reply_in
from ai_cli.backends.unfinished import refused
from ai_cli.config import paths
from ai_cli.config.connection import Connection
from ai_cli.core.errors import AiError
from ai_cli.core.health import Finding
from ai_cli.core.model import Completion, ModelInfo, OnText, Query
from ai_cli.system.cache import Cache
from ai_cli.system.http import Http

_AGENT = "ai-proposer"
_EDIT_ROUTE = "/v1/chat/agents/{agent_id}/edit"
_TESTED_VERSION = "0.90.18"


class LocalOperator:
    name = "localop"

    def __init__(self, connection: Connection, http: Http) -> None:
        self.model = connection.model or "default"
        self.context_tokens = connection.context_tokens
        self._wanted = connection.model
        self._api = Api(connection, http)
        self._agents = Cache(paths.cache_file("localop"))

    def complete(self, query: Query, on_text: OnText) -> Completion:
        with self._expected_shapes():
            version = self._api.version()
            # A new release has its route checked again.
            server = f"{self._api.address} {version}"
            if agent := self._agents.get(server):
                try:
                    return self._edit(agent, query, on_text)
                except Refusal as refusal:
                    if refusal.status != 404:
                        raise
            self._require_edit_route(version)
            agent = self._prepared_agent()
            self._agents.put(server, agent)
            return self._edit(agent, query, on_text)

    def models(self) -> Sequence[ModelInfo]:
        with self._expected_shapes():
            provider, _ = self._defaults()
            listed = self._api.result("GET", f"/v1/models?provider={quote(provider)}")["models"]
            return [ModelInfo("default"), *(ModelInfo(str(model["id"])) for model in listed)]

    def check(self) -> Sequence[Finding]:
        try:
            with self._expected_shapes():
                version = self._api.version()
                self._require_edit_route(version)
                provider, model = self._defaults()
        except AiError as error:
            return [Finding("problem", self.name, error.message, error.advice)]
        return [
            Finding("ok", self.name, f"Local Operator {version} runs at {self._api.address}"),
            Finding("ok", "model", f"{self._wanted or model or 'the default'} from {provider}"),
        ]

    def _edit(self, agent: str, query: Query, on_text: OnText) -> Completion:
        route = _EDIT_ROUTE.format(agent_id=quote(agent, safe=""))
        try:
            text = reply_in(self._api.result("POST", route, edit_request(query, self._wanted)))
        except Refusal as refusal:
            if "model refused" in refusal.detail:
                raise refused() from refusal
            if "valid search blocks" in refusal.detail:
                raise format_ignored() from refusal
            raise
        on_text(text)
        return Completion(text)

    def _require_edit_route(self, version: str) -> None:
        description = self._api.document("GET", "/openapi.json")
        request = description["components"]["schemas"].get("AgentEditFileRequest", {})
        takes_content = "file_content" in request.get("properties", {})
        if not (takes_content and _EDIT_ROUTE in description["paths"]):
            raise AiError(
                f"Local Operator {version} has no route that is known not to run commands.",
                f"Install the tested release: pip install local-operator=={_TESTED_VERSION}",
            )

    def _prepared_agent(self) -> str:
        agent = self._find_agent()
        if agent is None:
            try:
                agent = str(self._api.result("POST", "/v1/agents", {"name": _AGENT})["id"])
            except Refusal:
                # Another `ai` may have made it just now.
                if (agent := self._find_agent()) is None:
                    raise
        route = f"/v1/agents/{quote(agent, safe='')}/system-prompt"
        self._api.result("PUT", route, {"system_prompt": AGENT_PROMPT})
        return agent

    def _find_agent(self) -> str | None:
        similar = self._api.result("GET", f"/v1/agents?name={_AGENT}&per_page=100")["agents"]
        return next((str(agent["id"]) for agent in similar if agent["name"] == _AGENT), None)

    def _defaults(self) -> tuple[str, str]:
        values = self._api.result("GET", "/v1/config")["values"]
        if not values.get("hosting"):
            raise AiError(
                "Local Operator has no model provider yet.", "Run: local-operator login PROVIDER"
            )
        return values["hosting"], values.get("model_name", "")

    @contextmanager
    def _expected_shapes(self) -> Iterator[None]:
        try:
            yield
        except (KeyError, TypeError, AttributeError) as error:
            raise self._api.stranger() from error
