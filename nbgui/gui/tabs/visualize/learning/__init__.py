"""The Learning view: the model taking in its rows."""
