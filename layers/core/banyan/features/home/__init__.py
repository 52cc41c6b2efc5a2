"""The smart home: devices, their drivers, and understanding what people say about them."""
