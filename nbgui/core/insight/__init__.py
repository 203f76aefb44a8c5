"""Looking inside a model: its densities, the evidence for a case, and how attributes go together."""
