"""Reads emotion and risk in every message, answers a crisis, and keeps a person's data theirs."""
