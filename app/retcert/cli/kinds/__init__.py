"""What the commands do differently for each kind of session: options, files and output."""
