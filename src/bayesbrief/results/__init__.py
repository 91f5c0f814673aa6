"""What passes from the fit to the page, as frozen types. Imports neither NumPy nor PyMC."""
