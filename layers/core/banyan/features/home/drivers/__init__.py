"""Where commands go: the simulated home, Home Assistant, or a bridge to it."""
