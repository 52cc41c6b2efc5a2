"""The speech engines. The voice container function and `banyan serve` both run them."""
