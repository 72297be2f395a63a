"""The strategy contract, and how compiled, Python and outside players take a seat."""
