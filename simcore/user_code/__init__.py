"""Users' Python files, whether strategies or rules: running them, and compiling their functions."""
