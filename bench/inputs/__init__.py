"""Generators of input. The same seed always gives the same bytes."""
