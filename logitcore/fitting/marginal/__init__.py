"""Models with variation between groups or rows, which is integrated out of the likelihood."""
