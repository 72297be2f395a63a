"""The questions that tricksim answers, and the statistics that answer them."""
