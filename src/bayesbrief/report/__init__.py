"""Results to sentences, figures, HTML and PDF. Computes no statistics and imports no PyMC."""
