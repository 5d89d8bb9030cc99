"""The data module, and the Trainer that the pipeline uses."""
