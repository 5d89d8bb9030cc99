"""The CounterComp paper's baselines, data sets and experiments. The pipeline imports none of this."""
