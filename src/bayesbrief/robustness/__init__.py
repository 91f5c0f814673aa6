"""Would the answer change? Every refit, and the checks of fit."""
