"""Playing blocks of games in chunks, on threads or a cluster, and adding up what they count."""
