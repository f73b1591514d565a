"""The formats that a body can have: JSON, npz and tables."""
