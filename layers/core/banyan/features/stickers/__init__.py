"""A household's stickers, which its characters send now and then."""
