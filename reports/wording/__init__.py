"""The words, numbers and tables that reports of every kind are made of."""
