"""Endpoints: each decodes, calls and answers."""
