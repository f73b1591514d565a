"""The API's request and answer models, and the formats in which they travel."""
