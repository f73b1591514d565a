"""The papers' four counterexamples to safeguards that look sufficient."""
