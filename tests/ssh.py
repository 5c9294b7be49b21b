"""A real OpenSSH server on loopback, with a throwaway key and port, behind a relay that throttles it."""

import getpass
import os
import queue
import shlex
import shutil
import socket
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

SSHD = shutil.which("sshd", path=f"{os.environ['PATH']}:/usr/sbin")


class Relay:
    """Carries one connection. Toward the client it has a set rate, and 2 MB of buffer to fill."""

    def __init__(self, server, bytes_per_second):
        self.rate, self.carried, self.most_waiting = bytes_per_second, 0, 0
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self._server, self._buffer = server, queue.Queue(2048)
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with self._listener:
            self._client, _ = self._listener.accept()
        self._client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for source, put in ((self._client, self._server.sendall), (self._server, self._buffer.put)):
            threading.Thread(target=self._pump, args=(source, put), daemon=True).start()
        free_at = 0
        with suppress(OSError):
            while data := self._buffer.get():
                free_at = max(free_at, time.monotonic() - 0.005) + len(data) / self.rate
                time.sleep(max(0, free_at - time.monotonic()))
                self._client.sendall(data)
                self.carried += len(data)
                self.most_waiting = max(self.most_waiting, 1024 * self._buffer.qsize())
        self.cut()

    @staticmethod
    def _pump(source, put):
        with suppress(OSError):
            while data := source.recv(1024):
                put(data)
            put(b"")

    def cut(self):
        for end in (self._client, self._server):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)


@contextmanager
def over_ssh(command, bytes_per_second=1e9):
    """The command line that runs `command` through ssh, and the relay that it goes by."""
    if os.geteuid() == 0:
        Path("/run/sshd").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, socket.create_server(("127.0.0.1", 0)) as listener:
        key = f"{folder}/key"
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
        near = socket.create_connection(listener.getsockname())
        far, _ = listener.accept()
        for end in (near, far):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        options = [f"-oAuthorizedKeysFile={key}.pub", "-oStrictModes=no", "-oUsePAM=no", "-oLogLevel=QUIET"]
        server = subprocess.Popen([SSHD, "-i", "-f", os.devnull, "-h", key, *options], stdin=far, stdout=far)
        far.close()
        relay = Relay(near, bytes_per_second)
        homes = [f"{name}={value}" for name, value in os.environ.items() if name.startswith(("XDG_", "NUMBA_"))]
        client = ["ssh", "-tt", "-F", os.devnull, "-i", key, "-p", relay.port, "-oLogLevel=ERROR", "-oBatchMode=yes"]
        client += ["-oStrictHostKeyChecking=no", f"-oUserKnownHostsFile={os.devnull}", f"{getpass.getuser()}@127.0.0.1"]
        try:
            yield [*client, shlex.join(["exec", "env", *homes, *map(str, command)])], relay
        finally:
            with suppress(OSError):
                near.shutdown(socket.SHUT_RDWR)
            near.close()
            server.kill()
            server.wait()
