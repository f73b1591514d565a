"""Times the service through a real socket, beside what a user would otherwise run."""
