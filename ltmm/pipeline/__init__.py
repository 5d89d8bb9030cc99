"""The stages, the run folder that they talk through, and prediction with a finished run."""
