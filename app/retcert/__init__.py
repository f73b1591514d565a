"""A service that certifies whether a model update changes what must be retained."""
