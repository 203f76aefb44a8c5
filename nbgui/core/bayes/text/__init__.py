"""Free text, modelled by its words. These files load scipy.sparse, so import them only when needed."""
