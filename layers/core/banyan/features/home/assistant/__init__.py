"""Home Assistant, through its WebSocket API. Nothing here needs a database, so `banyan bridge` uses it too."""
