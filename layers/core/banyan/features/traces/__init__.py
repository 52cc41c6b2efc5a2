"""What each turn did: spans, model calls and exact prompts."""
