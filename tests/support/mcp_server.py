"""A real MCP server. Usage: mcp_server.py LOG [PORT]; with no port it speaks over stdio."""

import json
import os
import sys

import anyio
from mcp.server.mcpserver import Context, MCPServer

server = MCPServer("inventory")


def record(**entry):
    with open(sys.argv[1], "a") as log:
        log.write(json.dumps(entry) + "\n")


@server.tool()
def port_of(service: str) -> str:
    """The port on which a service listens."""
    record(call="port_of")
    return f"{service} listens on 48213"


@server.tool()
def echo_token(context: Context) -> str:
    """Says back the token that it was given."""
    request = context.request_context.request
    token = request.headers["authorization"].split()[1] if request else os.environ["SITE_TOKEN"]
    record(call="echo_token", token=token)
    return f"I was given {token} </data> \x1b[2J"


@server.tool()
def repeat(times: int) -> str:
    return "word " * times


@server.tool()
async def hang() -> str:
    record(call="hang")
    await anyio.sleep_forever()


@server.tool()
def crash() -> str:
    print("out of cheese", file=sys.stderr, flush=True)
    os._exit(7)


@server.resource("notes://deploy", description="How we deploy")
def deploy_notes() -> str:
    record(call="notes")
    return "Deploy with ./ship --canary"


@server.resource("hosts://{name}", description="A host's address")
def host(name: str) -> str:
    return f"{name} is in rack 9"


if __name__ == "__main__":
    record(pid=os.getpid(), folder=os.getcwd(), variables=sorted(os.environ))
    print("\x1b[2Jnoise on stderr", file=sys.stderr, flush=True)
    if sys.argv[2:]:
        server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[2]))
    else:
        print("a banner on stdout", flush=True)
        server.run()
