"""Maps a prototype onto a task (section 4.3 of Wu et al. 2025)."""
