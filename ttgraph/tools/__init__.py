"""Tools from LangChain, MCP servers and HTTP gateways, and the loop that uses them."""
