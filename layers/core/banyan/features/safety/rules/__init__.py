"""Phrases that state a risk outright, and the contexts that take it back."""
