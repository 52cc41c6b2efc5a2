"""Reads commands and questions about the home, with no model.

A sentence is acted on only if every word of it is accounted for. Tense, quotation, conditions and later times all
bring words that the vocabulary lacks, so they are turned away without a rule for each.

    scanner (words → tokens) → clauses → actions and targets → interpret (→ meaning)
"""
