"""Full-text search of a data set. Nothing here loads numba or a model, so that a search starts quickly."""
