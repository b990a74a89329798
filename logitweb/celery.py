from celery import Celery
from kombu.transport import TRANSPORT_ALIASES

TRANSPORT_ALIASES["embedded"] = "logitweb.broker:Transport"

app = Celery("logitweb", include=["analyses.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()
