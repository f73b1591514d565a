"""Linear sessions: their requests, costs, storage and page."""
