"""Classifier heads on frozen features, of which labels are retained."""
