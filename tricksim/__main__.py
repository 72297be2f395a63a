"""`python -m tricksim` is the command, for systems on which `tricksim` is not on the path."""

from cli import main

main()
