"""The broker that needs no server: kombu's SQLAlchemy transport on a SQLite file."""

import json
from queue import Empty
from typing import Any

from kombu.transport import sqlalchemy
from sqlalchemy import event, text

_WAITING = """
    SELECT message.id FROM kombu_message message JOIN kombu_queue queue ON queue.id = queue_id
    WHERE queue.name = :queue ORDER BY message.id LIMIT 1
"""
_PEEK = text(_WAITING)
_TAKE = text(f"DELETE FROM kombu_message WHERE id = ({_WAITING}) RETURNING payload")


class Channel(sqlalchemy.Channel):
    def _engine_from_config(self) -> Any:
        engine = super()._engine_from_config()
        # No message is worth waiting for the disk: the jobs themselves are in the database.
        event.listen(engine, "connect", lambda link, _: link.execute("PRAGMA synchronous=NORMAL"))
        with engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode=WAL")
        return engine

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        """kombu's own poll takes the write lock and keeps every message. This one is light enough
        to run fifty times a second on a laptop."""
        engine, _ = self._open()
        with engine.begin() as connection:
            waiting = connection.scalar(_PEEK, {"queue": queue})
            payload = waiting and connection.scalar(_TAKE, {"queue": queue})
        if not payload:
            raise Empty
        return json.loads(payload)


class Transport(sqlalchemy.Transport):
    Channel = Channel
    polling_interval = 0.02
