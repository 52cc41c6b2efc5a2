"""The terminal client. It uses only the public API, so it works against AWS too."""
