"""What requests and answers look like, and how they travel."""
