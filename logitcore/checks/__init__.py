"""The check-up: one module a check, each of which takes a Subject and gives a Finding."""
