"""Exact sums over blocks, and the estimates and intervals that follow from them."""
