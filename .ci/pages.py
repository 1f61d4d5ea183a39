"""Checks that the `referee` beside this Python serves its pages."""

import json
import subprocess
import sys
from pathlib import Path

import httpx
from websockets.sync.client import connect

arguments = ["play", "biggest-brain", "--web", "0", "--db", "matches.db", "--json"]
program = Path(sys.executable).with_name("referee")
with subprocess.Popen([program, *arguments], stdout=subprocess.PIPE) as server:
    try:
        base, key = json.loads(server.stdout.readline())["watch"].split("#")
        for name in "", "page.css", "page.js", "socket.js", "front.js", "icon.svg":
            httpx.get(base + name, trust_env=False, timeout=60).raise_for_status()
        with connect(f"ws{base.removeprefix('http')}socket", proxy=None, open_timeout=60) as page:
            page.send(key)
            assert "The Biggest Brain" in page.recv(60)
    finally:
        server.terminate()
