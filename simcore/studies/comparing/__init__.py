"""Studies that compare rule sets."""
