"""Inference from a Fit: arrays in, frozen dataclasses out."""
