"""Runs tools for chat, rules and workflows alike: grants, confirmation, time-outs and the audit."""
