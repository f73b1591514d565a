"""Untrusted: solvers and fits. They may be wrong, and cannot make a certificate wrong."""
