"""The cards that a seat cannot see: what it knows of them, sampling them, and searching."""
