"""What both kinds of session share: the one write path, versions, history, forks and exports."""
