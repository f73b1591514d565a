"""The formats that a body can have: JSON, npz, safetensors and tables."""
