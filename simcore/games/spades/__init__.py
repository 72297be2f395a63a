"""Spades and its relatives."""
