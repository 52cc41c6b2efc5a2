"""Talking on other platforms, in private chats and groups."""
