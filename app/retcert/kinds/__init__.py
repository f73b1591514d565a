"""The kinds of session: what each request means, costs, stores and shows."""
