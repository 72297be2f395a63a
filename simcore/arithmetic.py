"""Whole-number arithmetic that Python lacks."""


def ceiling_quotient(dividend: int, divisor: int) -> int:
    return (dividend + divisor - 1) // divisor
