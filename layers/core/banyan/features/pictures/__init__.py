"""Pictures that a person shows, and what a vision model sees in them."""
