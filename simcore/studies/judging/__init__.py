"""Studies that judge single moves by playing them out: advice, reviews and ratings."""
