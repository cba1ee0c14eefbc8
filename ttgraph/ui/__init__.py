"""The web page: chat, reports and an inspector in front of one `Agent`."""
