"""SQL over files or in a database. `snapshots` is light enough for the Snakefile; the engines load on first use."""
