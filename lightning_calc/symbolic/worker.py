"""Runs SymPy in a process that can be killed.

A time limit by signal would fail in threads, and could not stop a long multiplication.
"""

import atexit
import json
import os
import queue
import subprocess
import sys
import threading
from contextlib import suppress

_START_LIMIT = 60.0


class _Worker:
    def __init__(self) -> None:
        command = [sys.executable, "-P", "-m", "lightning_calc.symbolic.algebra"]
        pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
        # A buffered pipe has a lock, which a fork would copy while the listener holds it.
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=nowhere, bufsize=0)
        self.replies: queue.SimpleQueue[str] = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()
        if not self._reply(_START_LIMIT):  # Importing SymPy does not count towards a system's limit.
            raise OSError("the SymPy process did not start")

    def ask(self, request: str, time_limit: float) -> str:
        assert self.process.stdin
        self.process.stdin.write(f"{json.dumps([request, time_limit])}\n".encode())
        return self._reply(time_limit)

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()

    def _reply(self, time_limit: float) -> str:
        reply = ""
        try:
            with suppress(queue.Empty):
                reply = self.replies.get(timeout=time_limit)
        finally:
            if not reply:  # also on Ctrl-C, or the next question would get this one's reply
                self.stop()
        return reply

    def _listen(self) -> None:
        assert self.process.stdout
        line = b""
        while piece := self.process.stdout.read(65536):
            if (line := line + piece).endswith(b"\n"):
                self.replies.put(line.decode())
                line = b""
        self.replies.put("")


_lock = threading.Lock()
_worker: _Worker | None = None


def ask(request: str, time_limit: float) -> str:
    """The reply of `algebra`, or nothing if the time ran out."""
    global _worker
    with _lock:
        if _worker is None or _worker.process.poll() is not None:
            _worker = _Worker()
        return _worker.ask(request, time_limit)


@atexit.register
def _stop() -> None:
    if _worker:
        _worker.stop()


def _forget() -> None:
    """A forked child has no listener and may have a locked lock, so it starts a worker of its own."""
    global _lock, _worker
    _lock, _worker = threading.Lock(), None


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_forget)
