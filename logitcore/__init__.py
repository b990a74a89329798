"""The statistics. Nothing here knows of Django, Celery or Plotly."""

__version__ = "0.1.0"
