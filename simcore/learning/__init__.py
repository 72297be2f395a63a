"""A small network that learns to play by self-play, and the players made from it."""
