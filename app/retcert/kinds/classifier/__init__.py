"""The classifier kind: its storage, operations, costs and page."""
