"""What every kind of session shares: the one write path, versions, history, forks and exports."""
