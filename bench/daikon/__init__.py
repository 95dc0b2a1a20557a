"""Compares Tacit with Daikon on the traces that Daikon's front ends wrote."""
