"""Starts the `referee` command without its imports, which cost more than most tests' work.

It is still a process of its own, forked from a template. That would hide a fault in the order of
imports, so each subcommand's first use in a run starts from nothing. `COLD_STARTS=1` makes all do.
"""

import json
import os
import select
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

from referee.games import BUNDLED

TEMPLATE = Path(__file__).with_name("fork_server.py")
CORE = (
    "adapters.cli.matches",
    "adapters.cli.records",
    "adapters.cli.transfer",
    "anyio._backends._asyncio",
    "charset_normalizer",
    "importlib.metadata",
    *(place.partition(":")[0] for place in BUNDLED.values()),
)
CHAT = (
    "adapters.cli.doctor",
    "adapters.cli.server",
    "adapters.cli.setup",
    "adapters.discord.platform",
    "adapters.slack.platform",
    "adapters.telegram.platform",
    "httpcore",
)
IN_CHAT = ("doctor", "serve", "setup")
READ_AT_START = ("PYTHON", "LANG", "LC_", "TZ")
NOWHERE = dict.fromkeys(("REFEREE_DB", "REFEREE_CONFIG"), f"{os.devnull}/read-on-import")
"""A module that kept the template's settings must fail, and not use a developer's own files."""


@pytest.fixture(scope="session")
def popen(tmp_path_factory, worker_id):
    """Stands in for `subprocess.Popen`."""
    if sys.platform != "linux" or os.environ.get("COLD_STARTS"):
        yield subprocess.Popen
        return
    own = tmp_path_factory.getbasetemp()
    (used := (own if worker_id == "master" else own.parent) / "subcommands").mkdir(exist_ok=True)
    with Templates(used) as templates:
        yield templates.popen


class Templates(ExitStack):
    def __init__(self, used):
        super().__init__()
        self._used, self._doors = used, {}

    def popen(self, command, *, env, **options):
        subcommand = command[1] if command[1:] else ""
        if not subcommand.isalpha() or self._is_first_use(subcommand):
            return subprocess.Popen(command, env=env, **options)
        modules = CORE + CHAT * (subcommand in IN_CHAT)
        key = modules, frozenset(pair for pair in env.items() if pair[0].startswith(READ_AT_START))
        if key not in self._doors:
            self._doors[key] = self._open(*key)
        return Fork(self._doors[key], command, env, **options)

    def _is_first_use(self, subcommand):
        with suppress(FileExistsError):
            (self._used / subcommand).touch(exist_ok=False)
            return True
        return False

    def _open(self, modules, variables):
        door, inside = socket.socketpair()
        with inside:
            # Python sets its streams up once, so they must be of a fork's kind: ones with no seek.
            streams = dict.fromkeys(("stdin", "stdout", "stderr"), inside)
            command = [sys.executable, "-P", TEMPLATE, *modules]
            self.enter_context(subprocess.Popen(command, env=dict(variables) | NOWHERE, **streams))
        if (said := door.recv(2**16)) != b"ready":
            with door, door.makefile("rb") as rest:
                door.shutdown(socket.SHUT_WR)
                pytest.fail(f"The imports were not silent:\n{(said + rest.read()).decode()}")
        return self.enter_context(door)


class Fork:
    """As much of `subprocess.Popen` as the tests use. A stream is a pipe, or is inherited."""

    def __init__(self, door, command, env, *, cwd=".", encoding=None, text=False, **streams):
        self.args, self.returncode = command, None
        self._line, far = socket.socketpair()
        with far, ExitStack() as ends:
            passed = [far.fileno()]
            for number, name in enumerate(("stdin", "stdout", "stderr")):
                ours, theirs = None, number
                if (kind := streams.pop(name, None)) is not None:
                    assert kind == subprocess.PIPE
                    near, theirs = os.pipe() if number else os.pipe()[::-1]
                    ends.callback(os.close, theirs)
                    mode = ("r" if number else "w") + ("t" if encoding or text else "b")
                    ours = os.fdopen(near, mode, encoding=encoding)
                setattr(self, name, ours)
                passed.append(theirs)
            assert not streams
            socket.send_fds(door, [b"."], passed)
        request = {"command": command, "env": env, "cwd": str(Path(cwd).absolute())}
        self._line.sendall(f"{json.dumps(request)}\n".encode())
        self.pid = self._number()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for stream in filter(None, (self.stdout, self.stderr, self.stdin)):
            with suppress(BrokenPipeError):
                stream.close()
        with self._line:
            self.wait()

    def _number(self):
        return int(self._line.recv(11, socket.MSG_WAITALL))

    def wait(self, timeout=None):
        if self.returncode is None:
            if not select.select([self._line], [], [], timeout)[0]:
                raise subprocess.TimeoutExpired(self.args, timeout)
            self.returncode = self._number()
        return self.returncode

    def poll(self):
        with suppress(subprocess.TimeoutExpired):
            return self.wait(0)

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)

    def communicate(self, script=None):
        with ThreadPoolExecutor() as pool:
            outputs = [stream and pool.submit(stream.read) for stream in (self.stdout, self.stderr)]
            try:
                if self.stdin:
                    with suppress(BrokenPipeError), self.stdin:
                        if script:
                            self.stdin.write(script)
                self.wait()
            finally:
                self.kill()  # or a test that ran out of time would wait for the readers
        return tuple(output and output.result() for output in outputs)
