"""The simulation study of how often the verdict is wrong."""
