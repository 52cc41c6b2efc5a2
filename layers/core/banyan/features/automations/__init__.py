"""Rules that act by themselves, scenes, and the log of both."""
