"""Writes the program that shows a predicted behaviour (section 4.4 of Wu et al. 2025)."""
