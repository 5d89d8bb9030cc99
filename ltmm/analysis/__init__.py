"""Where a finished run goes wrong: a verdict per question, a page of them, and plots for the notebooks."""
