"""The auxiliary loss of "Using counterfactual contrast to improve compositional generalization for
multi-step quantitative reasoning", as a Lightning callback."""
