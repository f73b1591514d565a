"""What a classifier certificate rests on. docs/classifier-certificates.md has the analysis."""
