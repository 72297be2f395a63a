"""One folder for each family of games. `engine.family` finds them by their presets."""
