"""The Lambda handlers. `banyan serve` calls the same ones."""
