"""Trick games as people and programs write them: moves, positions, records and displays."""
