"""The exact checker of classifier certificates."""
