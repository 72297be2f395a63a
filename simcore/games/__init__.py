"""A folder for each family of games, and the code that chooses between them."""
