"""Looking after a parent: a paired tablet, emergency contacts and a weekly digest."""
