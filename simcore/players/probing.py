"""Places in a seat's memory through which `advise` asks `search` about one move.

With PROBING set, it tries MOVE and adds up the deals TRIED, the side's POINTS, and its EDGE.
"""

PROBING, MOVE, TRIED, POINTS, EDGE = range(5)
