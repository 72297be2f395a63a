"""Game records: JSON Lines, one game a line."""
