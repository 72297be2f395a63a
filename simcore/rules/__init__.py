"""What a user may ask for: the rule keys, the presets, and reading them from files and options."""
