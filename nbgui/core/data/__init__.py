"""Tables in memory, and what can be said about them without a model."""
