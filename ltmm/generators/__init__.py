"""Models that write a program from a question and its retrieved facts."""
