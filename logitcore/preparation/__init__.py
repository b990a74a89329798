"""Recorded steps from the table as read to the table that is modelled."""

from logitcore.preparation.applying import prepare, prepare_new_rows

__all__ = ["prepare", "prepare_new_rows"]
