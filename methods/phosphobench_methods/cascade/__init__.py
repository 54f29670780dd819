"""The project's own inference method and predictor."""
