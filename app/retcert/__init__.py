"""May this update be applied without changing what must be retained?"""
