"""Talking to models: routing, fallback, streaming and spending."""
