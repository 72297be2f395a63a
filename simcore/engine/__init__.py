"""The games. Plain Python that is always run compiled; it knows no file, terminal or strategy."""
