"""The report of each kind of result, and the parts that several of them share."""
