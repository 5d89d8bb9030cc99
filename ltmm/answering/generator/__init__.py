"""The LTMM generator, for calculations that no formula fits. It alone needs torch, and loads on first use."""
