"""What the six neural models share: the encoder, its inputs, batching and the one training loop."""
