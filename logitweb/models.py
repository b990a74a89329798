from django.db import models


class Release(models.Model):
    """A release that has used this database. Stored JSON can change with no migration."""

    version = models.CharField(max_length=40, primary_key=True)
