"""A loopback relay to one of the test's own servers, whose connections can be lost without a word."""

import ctypes
import selectors
import socket
import struct
import threading
from contextlib import suppress
from urllib.parse import urlsplit

SO_ATTACH_FILTER = 26
# A socket filter of one instruction, "return 0": the kernel drops every packet before TCP can answer it.
_DROP = ctypes.create_string_buffer(struct.pack("HBBI", 0x06, 0, 0, 0))
_DROP_ALL = struct.pack("HL", 1, ctypes.addressof(_DROP))


class Relay:
    def __init__(self, url):
        self._target = ("127.0.0.1", urlsplit(url).port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = url.replace(f":{self._target[1]}/", f":{self._listener.getsockname()[1]}/")
        self._selector = selectors.DefaultSelector()
        self._selector.register(self._listener, selectors.EVENT_READ)
        self._sockets, self._lock, self._closing = [], threading.Lock(), False
        self._thread = threading.Thread(target=self._serve)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *exception):
        self._closing = True
        self._thread.join()
        for each in [self._listener, *self._sockets]:
            # With a reset, since a lost connection would never finish closing.
            with suppress(OSError):
                each.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            each.close()

    def cut(self):
        """To both ends of each open connection, the other's machine has lost power. New ones work."""
        with self._lock:
            for key in list(self._selector.get_map().values()):
                if key.data:
                    key.fileobj.setsockopt(socket.SOL_SOCKET, SO_ATTACH_FILTER, _DROP_ALL)
                    self._selector.unregister(key.fileobj)

    def _serve(self):
        while not self._closing:
            for key, _events in self._selector.select(0.02):
                with self._lock:
                    if key.fileobj is self._listener:
                        self._accept()
                    elif key.fd in self._selector.get_map():
                        self._forward(key.fileobj, key.data)

    def _accept(self):
        client, server = self._listener.accept()[0], socket.create_connection(self._target)
        self._sockets += [client, server]
        for source, target in ((client, server), (server, client)):
            source.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._selector.register(source, selectors.EVENT_READ, target)

    def _forward(self, source, target):
        with suppress(ConnectionError):
            if data := source.recv(1 << 16):
                target.sendall(data)
                return
        for each in (source, target):
            self._selector.unregister(each)
            each.close()
