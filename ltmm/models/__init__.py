"""What the six models share: the encoder, its inputs, the optimizer and storage."""
