"""A summary of the day, at a time that the person chooses."""
