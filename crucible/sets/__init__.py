"""What people play, and what a builder knows about it."""
