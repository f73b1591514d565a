"""The linear paper's experiment: learning under a budget that holds for every shift in a ball."""
