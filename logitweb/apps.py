from importlib import import_module

from django.apps import AppConfig


class LogitwebConfig(AppConfig):
    name = "logitweb"

    def ready(self) -> None:
        import_module("logitweb.celery")
