"""Everything that a Banyan holds, as one file that either host can write and restore."""
