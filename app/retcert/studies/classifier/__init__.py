"""The study `classifier_update`: ways of adding a class, and the labels that each flips."""
