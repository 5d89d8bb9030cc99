"""From a question's readings to calculations on the report's figures."""
