"""Everything that computes. No Qt; values are immutable."""
