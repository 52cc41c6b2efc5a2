"""A person's data is theirs to take away or to erase."""
