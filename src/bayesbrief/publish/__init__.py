"""The only writer of reports/ and history/. Paths are relative to the folder of the run."""
