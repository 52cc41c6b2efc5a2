"""The turn: from an accepted message to a stored reply."""
