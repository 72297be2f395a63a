"""Turns plain Python functions into cached machine code. It knows nothing of cards.

numba runs only in a child process (`build`), so a run with a warm cache never imports it.
"""
