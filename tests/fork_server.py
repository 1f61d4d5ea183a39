"""A process that has made the `referee` command's imports, and forks to run it.

Each fork gets the arguments, environment, folder and streams of a request, and from there runs the
installed script to its ordinary exit. `tests.forking` is the other end.
"""

import gc
import json
import os
import runpy
import socket
import sys
import tempfile
from contextlib import suppress
from importlib import import_module


def wait_for_requests(door):
    """Returns in a fork, with a request's line and streams. Exits once the door is closed."""
    while passed := socket.recv_fds(door, 1, 4)[1]:
        if not os.fork():
            door.close()
            return passed
        for number in passed:
            os.close(number)
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
    with suppress(ChildProcessError):
        while True:
            os.wait()
    os._exit(0)


def report_on_a_fork(line, streams):
    """Returns in the fork. Only a parent can learn how a process has ended."""
    if not (pid := os.fork()):
        return
    try:
        for stream in streams:
            os.close(stream)
        line.sendall(b"%11d" % pid)
        line.sendall(b"%11d" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
    finally:
        os._exit(0)


def main():
    gc.disable()
    for module in sys.argv[1:]:
        import_module(module)
    # The command line reads the environment as it is imported, so each fork imports its own.
    for module in [name for name in sys.modules if name.startswith("adapters.cli")]:
        del sys.modules[module]
    del sys.modules["adapters"].cli
    gc.freeze()
    gc.enable()
    sys.stdout.flush()
    os.write(1, b"ready")
    number, *streams = wait_for_requests(socket.socket(fileno=os.dup(0)))
    with socket.socket(fileno=number) as line, line.makefile("rb") as file:
        request = json.loads(file.readline())
        report_on_a_fork(line, streams)
    for standard, stream in enumerate(streams):
        os.dup2(stream, standard)
        os.close(stream)
    os.chdir(request["cwd"])
    os.environ.clear()
    os.environ.update(request["env"])
    tempfile.tempdir = None
    sys.argv = request["command"]
    runpy.run_path(sys.argv[0], run_name="__main__")


if __name__ == "__main__":
    main()
