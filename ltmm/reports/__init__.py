"""Reading the reports that people have into sentences and tables. No torch."""
