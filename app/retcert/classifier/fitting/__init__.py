"""Proposes heads. Nothing here is trusted: the certificate judges whatever it returns."""
