"""A study on disk: its folder, its checkpoint, and the checks before it is resumed."""
