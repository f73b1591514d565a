"""The `retcert` command."""
