"""An outline laid out for the terminal, for pages and for files."""
