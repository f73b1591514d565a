"""The papers' experiments, run through the code that the API serves."""
