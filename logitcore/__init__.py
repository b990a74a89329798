"""The statistics. Nothing here knows of Django, Celery or Plotly."""
