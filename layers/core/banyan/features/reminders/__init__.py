"""Reminders, timers, delayed device actions, and care for those that must be answered."""
