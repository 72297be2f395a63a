"""Studies that measure or improve a strategy in many games."""
