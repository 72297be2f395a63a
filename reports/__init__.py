"""Results as tables, sentences, charts and pages. Nothing here plays a game."""
