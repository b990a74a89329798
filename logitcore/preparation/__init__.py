"""Recorded steps from the table as read to the table that is modelled."""

from logitcore.preparation.applying import prepare

__all__ = ["prepare"]
