"""Hearts and its relatives, Spar Dame among them."""
