"""An OpenAI-compatible API, so that any chat client can talk to the companion."""
