"""The built-in strategies. Each module or folder here is one, found by its name."""
