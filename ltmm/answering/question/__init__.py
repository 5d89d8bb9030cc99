"""From a question's text to the ways in which it can be read."""
