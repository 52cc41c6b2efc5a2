"""Messages that reach a person, or their contacts, outside a turn."""
