"""A worker goes on consuming after its connections to a real Redis are lost."""

import logging
import os
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from celery.signals import worker_init
from kombu import Exchange, Queue
from kombu.asynchronous import Hub
from redis.connection import AbstractConnection

from slc.site.celery import app, mend_redis_disconnect
from tests.harness.relay import Relay


@pytest.fixture
def listening(monkeypatch):
    """Return the loop and the two connections that it watches, whose sockets a pool process also holds."""
    monkeypatch.setattr(AbstractConnection, "disconnect", AbstractConnection.disconnect)
    with ExitStack() as stack:
        loop = Hub()
        stack.callback(loop.close)
        broker = stack.enter_context(app.connection_for_read())
        queues = [Queue("idle", Exchange("idle")), Queue("orders", Exchange("orders", "fanout"))]
        broker.Consumer(queues).consume()
        broker.register_with_event_loop(loop)
        for tick in loop.on_tick:
            tick()
        for watched in broker.transport.cycle.fds:
            stack.callback(os.close, os.dup(watched))
        yield loop, [broker.default_channel.client.connection, broker.default_channel.subclient.connection]


@pytest.mark.parametrize(("mended", "left"), [(True, 0), (False, 2)], ids=["mended", "kombu alone"])
def test_a_dropped_connection_is_no_longer_watched(listening, mended, left):
    loop, connections = listening
    if mended:
        mend_redis_disconnect(SimpleNamespace(hub=loop))
    for connection in connections:
        connection.disconnect()
    assert len(loop.poller.poll(0)) == left


def test_a_pool_process_leaves_the_main_ones_connections_watched(listening, monkeypatch):
    loop, connections = listening
    mend_redis_disconnect(SimpleNamespace(hub=loop))
    monkeypatch.setattr(os, "getpid", os.getppid)
    removed = []
    monkeypatch.setattr(loop, "remove", removed.append)
    sockets = [connection._sock for connection in connections]
    for connection in connections:
        connection.disconnect()
    assert all(sockets) and not set(sockets) & set(removed)


def test_every_worker_is_mended():
    assert mend_redis_disconnect in [receiver() for _key, receiver in worker_init.receivers]


@pytest.mark.parametrize(
    ("options", "free"), [({}, True), ({"ack_emulation": True}, False)], ids=["as set", "kombu's default"]
)
def test_an_acknowledgement_while_redis_is_away_frees_the_workers_place(settings, options, free):
    with Relay(settings.REDIS_URL) as relay:
        broker = app.connection_for_read(relay.url, transport_options=options)
        queue = broker.SimpleQueue(f"one wake-up {free}")
        queue.consumer.qos(prefetch_count=1)
        queue.put("wake")
        message, places = queue.get_nowait(), broker.default_channel.qos
        assert not places.can_consume()
    message.ack_log_error(logging.getLogger(__name__), broker.connection_errors)
    assert places.can_consume() == free
    places.restore_at_shutdown = False
    broker.collect()
