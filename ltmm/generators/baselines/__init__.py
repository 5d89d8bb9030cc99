"""The models that the CounterComp paper compares itself with."""
