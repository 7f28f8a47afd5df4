"""Says how likely a student is to pass a task, and samples what happens (section 4.3 of Wu et al. 2025)."""
