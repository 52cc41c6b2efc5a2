"""The ports as AWS provides them."""
