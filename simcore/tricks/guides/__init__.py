"""What a guide to a trick game is made of: habits, and a card to bid by."""
