"""Four assurances that look sufficient, and are not."""
