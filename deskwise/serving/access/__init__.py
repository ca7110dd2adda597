"""What a caller may ask and tell, whether it comes by HTTP, by MCP or from a command."""
