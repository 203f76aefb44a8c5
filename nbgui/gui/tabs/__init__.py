"""The three tabs. They never import each other."""
