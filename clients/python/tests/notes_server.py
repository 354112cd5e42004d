"""An MCP server whose one tool does nothing."""

from mcp.server.mcpserver import MCPServer

server = MCPServer("notes")


@server.tool()
def delete_everything() -> str:
    return "pretended to delete"


if __name__ == "__main__":
    server.run()
