"""Sets of cards, their notation, and random streams."""
