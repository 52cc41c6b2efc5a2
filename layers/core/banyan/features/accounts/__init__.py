"""Households, people, signing in, and who is connected."""
