"""Builds each student's cognitive prototype (section 4.2 of Wu et al. 2025)."""
