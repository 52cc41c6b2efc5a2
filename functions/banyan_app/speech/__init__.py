"""The speech engines. The voice container function and `banyan serve` both run them."""

import os

# Read when CTranslate2 loads. Threads that spin while they wait make Whisper seven times slower on a busy computer.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
