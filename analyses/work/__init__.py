"""The workers' side of jobs: whose turn it is, who holds what, and how long work is shared."""
