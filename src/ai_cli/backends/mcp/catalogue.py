"""What a server offers and what it answers, as text for a model."""

import json
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, NamedTuple

from mcp import Client, MCPError
from mcp_types import (
    METHOD_NOT_FOUND,
    EmbeddedResource,
    ResourceLink,
    TextContent,
    TextResourceContents,
)

# Resources are offered as one more tool, so that they pass the same gate.
READ_RESOURCE = "read_resource"
_MAX_ENTRIES = 200
_MAX_PAGES = 20


class Entry(NamedTuple):
    purpose: str
    arguments: str


class Catalogue(NamedTuple):
    tools: dict[str, Entry]
    resources: list[str]

    @property
    def offers_resources(self) -> bool:
        """A server's own tool of that name comes first."""
        return bool(self.resources) and READ_RESOURCE not in self.tools


async def read_catalogue(client: Client) -> Catalogue:
    capabilities, catalogue = client.server_capabilities, Catalogue({}, [])
    if capabilities.tools is not None:
        for tool in await _listed(client.list_tools, "tools"):
            catalogue.tools[tool.name] = Entry(
                tool.description or "", _signature(tool.input_schema)
            )
    if capabilities.resources is not None:
        for item in await _listed(client.list_resources, "resources"):
            catalogue.resources.append(f"{item.uri} ({item.description or item.name})")
        for item in await _listed(client.list_resource_templates, "resource_templates"):
            catalogue.resources.append(f"{item.uri_template} ({item.description or item.name})")
    return catalogue


async def call_tool(name: str, arguments: Mapping[str, Any], client: Client) -> str:
    result = await client.call_tool(name, dict(arguments))
    text = "\n".join(map(_text_of, result.content))
    if not text and result.structured_content is not None:
        text = json.dumps(result.structured_content, ensure_ascii=False)
    return f"The tool failed: {text}" if result.is_error else text


async def read_resource(arguments: Mapping[str, Any], client: Client) -> str:
    result = await client.read_resource(str(arguments.get("uri", "")))
    return "\n".join(map(_text_of, result.contents))


async def _listed(page_of: Callable[..., Awaitable[Any]], field: str) -> list[Any]:
    entries: list[Any] = []
    cursor = None
    for _ in range(_MAX_PAGES):
        try:
            page = await page_of(cursor=cursor)
        except MCPError as error:
            if error.code != METHOD_NOT_FOUND:
                raise
            break
        entries += getattr(page, field)
        if not (cursor := page.next_cursor) or len(entries) >= _MAX_ENTRIES:
            break
    return entries[:_MAX_ENTRIES]


def _signature(schema: Mapping[str, Any]) -> str:
    kept = {key: schema[key] for key in ("required", "properties", "$defs") if schema.get(key)}
    return json.dumps(_without_titles(kept), ensure_ascii=False, separators=(",", ":"))


def _without_titles(schema: Any) -> Any:
    """Generated schemas repeat each name as a title."""
    if not isinstance(schema, dict):
        return schema
    return {
        key: _without_titles(value)
        for key, value in schema.items()
        if not (key == "title" and isinstance(value, str))
    }


def _text_of(part: object) -> str:
    if isinstance(part, EmbeddedResource):
        part = part.resource
    if isinstance(part, TextContent | TextResourceContents):
        return part.text
    if isinstance(part, ResourceLink):
        return f"[resource {part.uri}]"
    return "[content that is not text was left out]"
