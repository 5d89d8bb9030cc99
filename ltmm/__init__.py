"""Numerical reasoning over financial reports: retrieve the facts, write a program, run it."""
