"""What trick games share: the state of a hand, dealing, playing a card, and counting.

Each record here is the common part of one that `games.layouts` completes.
"""
