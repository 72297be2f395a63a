"""The simulator behind `tricksim`. Nothing here is public."""
