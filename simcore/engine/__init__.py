"""The engine that plays any game: its protocol, its loops, its players and its counters.

A game subclasses the structs that are declared here. The engine is then compiled once for each
game, and calls that game's methods directly.
"""
