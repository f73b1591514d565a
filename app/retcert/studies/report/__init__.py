"""A study's report: one self-contained HTML page."""
