from importlib import import_module

from django.apps import AppConfig
from django.db.backends.signals import connection_created

from slc.site.demo_guard import refuse_demo_database
from slc.site.keepalive import ask_server_to_probe


class SiteConfig(AppConfig):
    name = "slc.site"

    def ready(self) -> None:
        # Any process may wake a worker, so each needs the configured Celery app.
        import_module("slc.site.celery")
        # It declares the channels that webhooks may follow.
        import_module("slc.site.channels")
        connection_created.connect(refuse_demo_database)
        connection_created.connect(ask_server_to_probe)
