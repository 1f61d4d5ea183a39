"""Drives the real `referee` command."""

import json
import os
import shlex
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

PROGRAM = str(Path(sys.executable).with_name("referee"))
SCENARIOS = Path(__file__).with_name("scenarios")
SIGN = "play mystery-sign --first ann --pack signs.csv --set rounds=3 --id m"


class Referee:
    def __init__(self, db, scratch=None, popen=subprocess.Popen):
        self.db, self.popen = db, popen
        # A developer's own tokens, set or saved, must never send a test to a live service.
        ours = ("SLACK_", "TELEGRAM_", "DISCORD_", "REFEREE_")
        inherited = {key: value for key, value in os.environ.items() if not key.startswith(ours)}
        scratch = scratch or db.parent
        self.config = Path(scratch, "config", "referee.env")
        own = {"REFEREE_DB": db, "REFEREE_CONFIG": self.config, "TMPDIR": scratch}
        self.env = inherited | {name: str(value) for name, value in own.items()}

    def run(self, command, script=b""):
        with self._started(command) as process:
            out, err = process.communicate(script.encode() if isinstance(script, str) else script)
        done = subprocess.CompletedProcess(command, process.returncode, out.decode(), err.decode())
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def records(self, command, script=b""):
        done = self.run(f"{command} --clock virtual --json", script)
        assert done.returncode == 0, done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]

    def state(self, command, script=""):
        return self.records(command, f"{script}\n/state\n")[-1]

    def refuses(self, command):
        done = self.run(command)
        assert (done.returncode, done.stdout) == (1, "")
        return done.stderr

    @contextmanager
    def live(self, command):
        """A process that is killed, with no chance to tidy up, when the block ends."""
        with self._started(f"{command} --json", encoding="utf-8") as process:
            yield Live(process)

    @contextmanager
    def _started(self, command, **options):
        with self.popen(
            [PROGRAM, *shlex.split(command)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=SCENARIOS,
            env=self.env,
            **options,
        ) as process:
            try:
                yield process
            finally:
                process.kill()


class Live:
    def __init__(self, process):
        self.process = process
        self.posts = []

    def send(self, script):
        self.process.stdin.write(f"{script}\n")
        self.process.stdin.flush()

    def until(self, **wanted):
        for line in self.process.stdout:
            record = json.loads(line)
            if record["type"] == "post":
                self.posts.append(record)
            if wanted.items() <= record.items():
                return record
        raise AssertionError(f"the process ended: {self.process.stderr.read()}")

    def state(self, script=""):
        self.send(f"{script}\n/state")
        return self.until(type="state")
