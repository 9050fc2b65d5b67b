"""Makes the threads that share a universe take turns."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_POLL_SECONDS = 0.02


class Turns:
    """A lock whose waiters hear Ctrl-C, keep to a time limit, and do not wait for a thread that a fork left behind."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._holders_process = os.getpid()

    @contextmanager
    def take(self, timeout: float | None = None) -> Iterator[float | None]:
        """Waits for this thread's turn, and gives what is left of `timeout`."""
        if not self._lock.acquire(blocking=False):
            timeout = self._wait(timeout)
        try:
            self._holders_process = os.getpid()
            yield timeout
        finally:
            self._lock.release()

    def _wait(self, timeout: float | None) -> float | None:
        started = time.monotonic()
        while not self._lock.acquire(timeout=_POLL_SECONDS):
            if self._holders_process != os.getpid():
                raise RuntimeError("another thread was using this universe when the process forked")
            if timeout is not None and time.monotonic() - started >= timeout:
                raise TimeoutError("the time limit was reached while another thread was using this universe")
        return None if timeout is None else max(timeout - (time.monotonic() - started), 0)
