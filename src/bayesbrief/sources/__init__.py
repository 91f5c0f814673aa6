"""From files to a table. Only `reading` needs NumPy, so the Snakefile can import the rest."""
