"""TAT-QA, HiTab and MultiHiertt in FinQA's format."""
