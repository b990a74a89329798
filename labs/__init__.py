"""Who may see what: people, labs, and the one access function."""
