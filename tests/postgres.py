"""A real PostgreSQL server for the tests, in a temporary folder and on loopback."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest


def programs():
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = shutil.which("initdb") or (debian and debian[-1])
    return initdb and Path(initdb).resolve().parent


@pytest.fixture(scope="session")
def cluster():
    if not programs():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed")
    with running_cluster() as url:
        yield url


@pytest.fixture
def postgres(cluster):
    return new_database(cluster)


@contextmanager
def running_cluster():
    user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
    with tempfile.TemporaryDirectory() as data, socket.socket() as probe:
        if user:
            shutil.chown(data, user)
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        probe.close()

        def run(program, *arguments):
            command = [programs() / program, "-D", data, *arguments]
            subprocess.run(command, user=user, cwd=data, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "-U", "referee", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        run("pg_ctl", "start", "-w", "-l", f"{data}/log", "-o", f"-p {port} -h 127.0.0.1 -k {data}")
        try:
            yield f"postgresql://referee:hunter2@127.0.0.1:{port}"
        finally:
            run("pg_ctl", "stop", "-m", "immediate")


def new_database(cluster, encoding="UTF8"):
    """The URL of a new, empty database."""
    name = f"test_{secrets.token_hex(4)}"
    with psycopg.connect(f"{cluster}/postgres", autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name} ENCODING '{encoding}' TEMPLATE template0")
    return f"{cluster}/{name}"
