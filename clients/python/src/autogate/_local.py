"""A server of the client's own, which ends with the client or with its process."""

import os
import secrets
import subprocess
import tempfile
import weakref
from importlib import metadata
from pathlib import Path

from autogate._wire import GateError

StrPath = str | os.PathLike[str]


def bundled_program() -> Path:
    """The autogate that came with this package. PATH is never searched, since a repository can set it."""
    for file in metadata.files("autogate") or []:
        if file.name in ("autogate", "autogate.exe"):
            return Path(file.locate())
    raise GateError("this package was built without the autogate program: install a wheel that has it, or pass program")


class LocalServer:
    def __init__(self, settings: StrPath | None, home: StrPath | None, program: StrPath | None) -> None:
        self.token = secrets.token_urlsafe(32)
        command = [program or bundled_program(), "serve", "--listen=127.0.0.1:0", "--until-input-ends", "--undo"]
        command += [f"--workspace={disk}" for disk in {Path.cwd().anchor, Path.home().anchor}]
        command += [f"--{flag}={os.fspath(path)}" for flag, path in (("settings", settings), ("home", home)) if path]
        # The token can approve calls, so it is off the disk before any tool runs.
        with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as log:
            tokens = Path(folder, "tokens")
            tokens.write_text(f"{self.token} local\n")
            try:
                self._process = subprocess.Popen(
                    [*command, f"--token-file={tokens}"],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=log,
                    start_new_session=True,  # an interrupt is for the agent to handle
                )
            except OSError as error:
                raise GateError(f"the gate cannot start: {error}") from error
            self.stop = weakref.finalize(self, _stop, self._process, os.getpid())
            assert self._process.stdout
            greeting = self._process.stdout.readline().decode()
            if not greeting.startswith("listening on "):
                self.stop()
                log.seek(0)
                raise GateError(f"the gate cannot start: {log.read().decode(errors='replace').strip()}")
        self.url = greeting.split()[-1]

    def check(self) -> None:
        """Once the server has ended, anything may answer on its port."""
        if self._process.poll() is not None:
            raise GateError("the gate's process has ended")


def _stop(process: subprocess.Popen[bytes], owner: int) -> None:
    if os.getpid() == owner:  # not in a fork
        with process:
            process.terminate()
