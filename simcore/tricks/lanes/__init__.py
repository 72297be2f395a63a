"""Playing many trick games at once, one in each vector lane."""
