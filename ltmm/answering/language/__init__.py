"""The words, terms and formulas that questions and reports share. The knowledge is in the YAML files."""
